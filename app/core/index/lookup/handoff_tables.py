"""What the cache holds of handoffs, their reviews, and all that was ruled out or reverted."""

import sqlite3
from typing import NamedTuple, TypeVar

from ...model.entry import HANDOFF, REVERTED
from ..filters import LISTED_KINDS
from ..storage import schema
from ..storage.schema import columns

_T = TypeVar("_T", bound=NamedTuple)
_VERDICT = (
    "(SELECT verdict FROM reviews r WHERE r.handoff = id AND r.digest = handoffs.digest"
    " ORDER BY r.created_at DESC, verdict DESC LIMIT 1)"
)


class HandoffTables:
    """Reads handoffs into the caller's named tuples, by field name. Valid during one read."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.key = schema.get_meta(db)["key"]

    def handoffs(self, shape: type[_T]) -> list[_T]:
        return self._values(shape, "SELECT * FROM handoffs CROSS JOIN entries USING (unit)")

    def reviews(self, shape: type[_T]) -> list[_T]:
        return self._values(shape, "SELECT * FROM reviews")

    def dead_ends(self, shape: type[_T]) -> list[_T]:
        """Those that are not retracted, oldest first."""
        return self._values(
            shape,
            f"SELECT *, id AS handoff, iif({_VERDICT} = 'needs-changes', id, '') AS disputed"
            " FROM live_dead_ends CROSS JOIN entries USING (unit)"
            " JOIN handoffs USING (unit) ORDER BY created_at, path, number",
        )

    def retractions(self, shape: type[_T]) -> list[_T]:
        """Oldest first, and once for each handoff that names the dead end."""
        return self._values(shape, "SELECT * FROM retracted ORDER BY created_at")

    def rejecting(self, shape: type[_T]) -> list[_T]:
        """The records and listed documents that may reject something, with their text."""
        return self._values(
            shape,
            f"SELECT * FROM entries JOIN texts USING (entry) WHERE {LISTED_KINDS}"
            f" AND kind != '{HANDOFF}' AND (status = 'rejected' OR entry IN"
            " (SELECT rowid FROM postings WHERE postings MATCH 'reject OR altern'))",
        )

    def reverted_commits(self, shape: type[_T]) -> list[_T]:
        return self._values(
            shape, f"SELECT * FROM entries WHERE overruled AND status = '{REVERTED}'"
        )

    def counts(self) -> tuple[int, int]:
        """Of all handoffs, and of those without a review."""
        total, unreviewed = self._db.execute(
            "SELECT count(*), count(*) FILTER"
            " (WHERE id || ' ' || digest NOT IN (SELECT handoff || ' ' || digest FROM reviews))"
            " FROM handoffs CROSS JOIN entries USING (unit)"
        ).fetchone()
        return total, unreviewed

    def _values(self, shape: type[_T], query: str) -> list[_T]:
        return list(map(shape._make, zip(*columns(self._db, shape._fields, query), strict=True)))
