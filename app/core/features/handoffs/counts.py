"""How many handoffs there are, without the cost of building their chains."""

from typing import NamedTuple

from ...index.index import Index


class HandoffCounts(NamedTuple):
    total: int = 0
    unreviewed: int = 0


def count_handoffs(index: Index) -> HandoffCounts:
    return HandoffCounts(*index.handoffs(lambda tables: tables.counts()))
