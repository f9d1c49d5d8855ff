"""Finding the rejected alternatives, in records and documents, that resemble a proposed step."""

import re
from typing import NamedTuple

from ...index.excerpt import gist
from ...index.query import LISTED, Filter, words_query
from ...index.workspace import Workspace
from ...model.entry import HANDOFF, Hit
from ...sources.handoffs.steps import content_terms

REJECTED = re.compile(
    r"^[-*_ ]*rejected(?: \w+)?[*_]*:[*_]*\s*(.+?)(?=\n\s*\n(?![-*] )|\Z)", re.I | re.M | re.S
)
_NO_HANDOFFS = (LISTED, Filter("type", HANDOFF, negated=True))
_CANDIDATES = 8
_MAX_SHOWN = 3


class Rejection(NamedTuple):
    """An entry that rejected something, with the passage that says why."""

    entry: Hit
    reason: str


def rejected_alternatives(workspace: Workspace, step: str) -> list[Rejection]:
    terms, words = set(content_terms(step)), words_query(step)
    if not words:
        return []
    whole_records = workspace.find(
        words, where=[Filter("status", "rejected"), *_NO_HANDOFFS], limit=_MAX_SHOWN
    )
    texts = [(hit, hit.gist) for hit in whole_records.hits]
    # The phrase is required, so only entries that can have such a paragraph are ranked.
    for hit in workspace.find(f'"rejected" {words}', where=_NO_HANDOFFS, limit=_CANDIDATES).hits:
        texts += [(hit, text) for text in REJECTED.findall(workspace.entry(hit.id).prose)]
    needed = max(min(len(terms), 2), len(terms) // 2)
    return [
        Rejection(hit, gist(text, whole_records.marks))
        for hit, text in texts
        if len(terms.intersection(content_terms(f"{hit.title} {text}"))) >= needed
    ][:_MAX_SHOWN]
