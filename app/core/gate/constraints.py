"""The recorded constraints that a sentence touches."""

from ..context.entry import SUPERSEDED
from ..search import tokens
from ..search.excerpt import Marks
from ..search.finder import Results
from ..search.query import Filter
from ..workspace import Workspace

_IN_FORCE = (Filter("type", "constraint"), Filter("status", SUPERSEDED, negated=True))
_SHOWN = 3


def related_constraints(workspace: Workspace, sentence: str) -> Results:
    # Only its words: a sentence is no query, and "-v" or a quote in it means nothing.
    words = [word for word in tokens.words(sentence) if word not in tokens.STOP_WORDS]
    if not words:
        return Results(0, [], Marks(), is_ranked=True)
    return workspace.find(" ".join(words), where=_IN_FORCE, limit=_SHOWN)
