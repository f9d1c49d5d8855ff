"""How many handoffs wait for a review, without the cost of building their ledger."""

import sqlite3


def count_unreviewed(db: sqlite3.Connection) -> int:
    (count,) = db.execute(
        "SELECT count(*) FROM handoffs JOIN entries USING (source)"
        " WHERE id || ' ' || digest NOT IN (SELECT handoff || ' ' || digest FROM reviews)"
    ).fetchone()
    return int(count)
