"""Counting handoffs, without the cost of linking them."""

from typing import NamedTuple

from ...index.index import Index


class HandoffCounts(NamedTuple):
    """How many handoffs there are, and how many have no review."""

    total: int = 0
    unreviewed: int = 0


def count_handoffs(index: Index) -> HandoffCounts:
    return HandoffCounts(*index.handoffs(lambda tables: tables.counts()))
