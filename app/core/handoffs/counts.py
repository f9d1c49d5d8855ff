"""How many handoffs there are, without the cost of building their ledger."""

import sqlite3
from typing import NamedTuple


class HandoffCounts(NamedTuple):
    total: int = 0
    unreviewed: int = 0


def count_handoffs(db: sqlite3.Connection) -> HandoffCounts:
    counts = db.execute(
        "SELECT count(*), count(*) FILTER"
        " (WHERE id || ' ' || digest NOT IN (SELECT handoff || ' ' || digest FROM reviews))"
        " FROM handoffs JOIN entries USING (source)"
    )
    return HandoffCounts._make(counts.fetchone())
