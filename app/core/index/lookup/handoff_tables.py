"""What the cache holds of handoffs, their dead ends and their reviews."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from ..storage import schema
from ..storage.columns import columns


class HandoffTables:
    """Each method gives the values of the named fields. It is valid only during one read."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.key = schema.get_meta(db)["key"]

    def handoffs(self, fields: Sequence[str]) -> Iterator[Sequence[Any]]:
        return self._values(fields, "SELECT * FROM handoffs CROSS JOIN entries USING (unit)")

    def reviews(self, fields: Sequence[str]) -> Iterator[Sequence[Any]]:
        return self._values(fields, "SELECT * FROM reviews")

    def dead_ends(self, fields: Sequence[str]) -> Iterator[Sequence[Any]]:
        """Oldest first."""
        return self._values(
            fields,
            "SELECT *, id AS handoff FROM dead_ends CROSS JOIN entries USING (unit)"
            " JOIN handoffs USING (unit) ORDER BY created_at, path, dead_ends.rowid",
        )

    def counts(self) -> tuple[int, int]:
        """Of all handoffs, and of those without a review."""
        total, unreviewed = self._db.execute(
            "SELECT count(*), count(*) FILTER"
            " (WHERE id || ' ' || digest NOT IN (SELECT handoff || ' ' || digest FROM reviews))"
            " FROM handoffs CROSS JOIN entries USING (unit)"
        ).fetchone()
        return total, unreviewed

    def _values(self, fields: Sequence[str], query: str) -> Iterator[Sequence[Any]]:
        return zip(*columns(self._db, fields, query), strict=True)
