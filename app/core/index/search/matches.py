"""The rows that match a query, and the best of them by BM25 without scoring them all."""

import math
import sqlite3
from collections.abc import Iterable, Sequence

from .terms import Term

# A sum of floats depends on their order.
_ROUNDING = 1e-6
_NO_MATCH = 0.0


class Matches:
    """The allowed rows that have any of the terms."""

    def __init__(self, terms: Sequence[Term], allowed: Sequence[int] | None) -> None:
        self._terms, self._allowed = terms, allowed
        self._rows = [term.rows for term in terms]
        if allowed is not None:
            is_allowed = set(allowed).__contains__
            self._rows = [list(filter(is_allowed, rows)) for rows in self._rows]
        # By row, a score that it stays under. A list is several times quicker than a dict.
        ceilings = [_NO_MATCH] * (1 + max((rows[-1] for rows in self._rows if rows), default=0))
        for term, rows in zip(terms, self._rows, strict=True):
            ceiling = term.ceiling
            for row in rows:
                ceilings[row] += ceiling
        self._ceilings, self._count = ceilings, len(ceilings) - ceilings.count(_NO_MATCH)

    def __len__(self) -> int:
        return self._count

    def __contains__(self, row: int) -> bool:
        return row < len(self._ceilings) and self._ceilings[row] != _NO_MATCH

    def scores(self, db: sqlite3.Connection, rows: Iterable[int]) -> dict[int, float]:
        """The BM25 of those of these rows that match."""
        asked = set(rows)
        for term, own in zip(self._terms, self._rows, strict=True):
            term.score(db, asked.intersection(own))
        return self._summed(set(filter(self.__contains__, asked)))

    def best(
        self, db: sqlite3.Connection, count: int | None, apart: frozenset[int]
    ) -> dict[int, float]:
        """The BM25 of those `apart` and at least the best `count` others; for None, of all.

        Rare terms come first. Their sums set a bar, and the common terms, which have most of the
        rows, are scored only in those that can still reach it.
        """
        reach, sums, bar = self._ceilings.copy(), [0.0] * len(self._ceilings), 0.0
        kept = list(filter(self.__contains__, apart))
        for row in kept:
            reach[row], sums[row] = math.inf, -math.inf
        leading: set[int] = set()
        by_rarity = sorted(zip(self._terms, self._rows, strict=True), key=lambda one: len(one[1]))
        for term, own in by_rarity:
            term.score(db, rows := [row for row in own if reach[row] >= bar])
            scores, ceiling = term.scores, term.ceiling
            for row in rows:
                sums[row] += (score := scores[row])
                reach[row] += score - ceiling
            leading.update([row for row in rows if sums[row] >= bar])
            if count and len(leading) >= count:
                bar = sorted(map(sums.__getitem__, leading))[-count] - _ROUNDING
                leading = {row for row in leading if sums[row] >= bar}
        return self._summed(leading.union(kept))

    def _summed(self, rows: set[int]) -> dict[int, float]:
        """Their order, which settles ties, does not depend on what else was scored."""
        sums: dict[int, float] = {}
        for term in self._terms:
            for row in sorted(term.scores.keys() & rows):
                sums[row] = sums.get(row, 0.0) + term.scores[row]
        if self._allowed is None:
            return sums
        return {row: sums[row] for row in self._allowed if row in sums}
