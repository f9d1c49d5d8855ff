"""Finding the recorded constraints that best match a sentence."""

from ...index.excerpt import Highlights
from ...index.query import Filter, words_query
from ...index.search.finder import SearchResults
from ...index.workspace import Workspace
from ...model.entry import SUPERSEDED

_CURRENT = (Filter("type", "constraint"), Filter("status", SUPERSEDED, negated=True))
_SHOWN = 3


def related_constraints(workspace: Workspace, sentence: str) -> SearchResults:
    if not (words := words_query(sentence)):
        return SearchResults(0, [], Highlights(), is_ranked=True)
    return workspace.find(words, where=_CURRENT, limit=_SHOWN)
