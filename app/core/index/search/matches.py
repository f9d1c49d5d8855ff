"""The rows that match a query, and the best of them by BM25 without scoring them all."""

import math
import sqlite3
from collections.abc import Iterable, Sequence

from .terms import QueryTerm

# A sum of floats depends on their order.
_ROUNDING = 1e-6
# With so few matches for each that is wanted, it is quicker to score them all.
_FEW_TIMES = 5


class Matches:
    """The allowed rows that have any of the terms."""

    def __init__(self, terms: Sequence[QueryTerm], allowed: Sequence[int] | None) -> None:
        self._terms, self._allowed = terms, allowed
        self._rows = [term.rows for term in terms]
        if allowed is not None:
            is_allowed = set(allowed).__contains__
            self._rows = [list(filter(is_allowed, rows)) for rows in self._rows]
        self._members: set[int] = set().union(*self._rows)

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, row: int) -> bool:
        return row in self._members

    def scores(self, db: sqlite3.Connection, rows: Iterable[int]) -> dict[int, float]:
        """The BM25 of those of these rows that match."""
        asked = self._members.intersection(rows)
        for term in self._terms:
            term.score(db, filter(asked.__contains__, term.rows))
        return self._summed(asked)

    def best(
        self,
        db: sqlite3.Connection,
        count: int | None,
        apart: frozenset[int],
        likely: Iterable[int],
    ) -> dict[int, float]:
        """The BM25 of those `apart` and at least the best `count` others; for None, of all.

        `likely` are rows that may be among the best. They only save time.
        """
        if not count or len(self) <= _FEW_TIMES * count:
            return self.scores(db, self._members)
        kept = self._members & apart
        known = sorted(self._summed(self._members.intersection(likely) - kept).values())
        bar = known[-count] - _ROUNDING if len(known) >= count else 0.0
        return self._summed(kept | self._leading(db, count, kept, bar))

    def _leading(self, db: sqlite3.Connection, count: int, kept: set[int], bar: float) -> set[int]:
        """The best rows besides those `kept`. Both are scored in every term.

        Rare terms come first. Their sums raise the bar, and the common terms, which have most of
        the rows, are scored only in those that can still reach it.
        """
        by_rarity = sorted(zip(self._terms, self._rows, strict=True), key=lambda one: len(one[1]))
        # By row, its score so far and the most that it may come to. Lists are quicker than dicts.
        sums = [0.0] * (1 + max(rows[-1] for rows in self._rows if rows))
        reach = sums.copy()
        for term, own in by_rarity:
            ceiling = term.ceiling
            for row in own:
                reach[row] += ceiling
        for row in kept:
            reach[row], sums[row] = math.inf, -math.inf
        leading: set[int] = set()
        for term, own in by_rarity:
            term.score(db, rows := [row for row in own if reach[row] >= bar])
            scores, ceiling = term.scores, term.ceiling
            for row in rows:
                sums[row] += (score := scores[row])
                reach[row] += score - ceiling
            leading.update([row for row in rows if sums[row] >= bar])
            if len(leading) >= count:
                bar = sorted(map(sums.__getitem__, leading))[-count] - _ROUNDING
                leading = {row for row in leading if sums[row] >= bar}
        return leading

    def _summed(self, rows: set[int]) -> dict[int, float]:
        """Their order, which settles ties, does not depend on what else was scored."""
        sums: dict[int, float] = {}
        for term in self._terms:
            for row in sorted(term.scores.keys() & rows):
                sums[row] = sums.get(row, 0.0) + term.scores[row]
        if self._allowed is None:
            return sums
        return {row: sums[row] for row in self._allowed if row in sums}
