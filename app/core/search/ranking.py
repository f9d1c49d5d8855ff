"""Ordering matches: BM25 over three fields, plus a share of the topic's best scores."""

import math
import sqlite3
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .columns import columns
from .filters import Condition
from .matching import Matching

_TITLE_WEIGHT, _TOPIC_WEIGHT, _PROSE_WEIGHT = 3.0, 1.0, 1.0
_TOPIC_SHARE = 0.5
_TOPIC_BEST = 3
# Fixed, so that asking for more hits never reorders the first ones.
_POOL = 200
_REMEMBERED_SUMS = 8


class Scored(NamedTuple):
    row: int
    score: float
    path: str
    line: int


class Ranker:
    """Scores one term at a time and remembers the sums, so a keystroke costs only its own word.

    It holds row numbers, so it must be replaced when the cache's generation changes.
    """

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self._sums: dict[tuple[str, ...], dict[int, float]] = {}

    def rank(
        self, db: sqlite3.Connection, matching: Matching, condition: Condition, limit: int | None
    ) -> tuple[int, list[Scored]]:
        """The number of matches, and the best of them."""
        scores = self._summed(db, tuple(dict.fromkeys([*matching.required, *matching.optional])))
        rows: Collection[int] = scores
        sql, values = condition
        if matching.required:
            sql += " AND entry IN (SELECT rowid FROM postings WHERE postings MATCH ?)"
            values = [*values, " AND ".join(matching.required)]
        if values:
            (passing,) = columns(db, ["entry"], f"SELECT entry FROM entries WHERE {sql}", values)
            rows = list(filter(scores.__contains__, passing))
        wanted = len(rows) if limit is None else max(limit, _POOL)
        best = sorted(rows, key=scores.__getitem__, reverse=True)[:wanted]
        chosen = f"SELECT * FROM entries WHERE entry IN ({','.join(map(str, best))})"
        found, paths, lines = columns(db, ("entry", "path", "line"), chosen)
        places = dict(zip(found, zip(paths, lines, strict=True), strict=True))
        scored = [Scored(row, scores[row], *places[row]) for row in best]
        return len(rows), [*with_topic_share(scored[:_POOL]), *scored[_POOL:]][:limit]

    def _summed(self, db: sqlite3.Connection, terms: tuple[str, ...]) -> dict[int, float]:
        known = next((n for n in range(len(terms), 0, -1) if terms[:n] in self._sums), 0)
        sums = self._sums.pop(terms[:known], {})
        self._sums[terms[:known]] = sums
        (entries,) = db.execute("SELECT count(*) FROM entries").fetchone()
        # The last word is the one being typed, so the sum before it is worth keeping too.
        for end in (len(terms) - 1, len(terms)):
            if end > known:
                sums = sums.copy()
                for term in terms[known:end]:
                    _add_scores(db, term, entries, sums)
                self._sums[terms[:end]], known = sums, end
        while len(self._sums) > _REMEMBERED_SUMS:
            del self._sums[next(iter(self._sums))]
        return sums


def _add_scores(db: sqlite3.Connection, term: str, entries: int, sums: dict[int, float]) -> None:
    # Integers survive the trip through JSON text faster than floats do.
    rows, scores = columns(
        db,
        ("entry", "score"),
        "SELECT rowid AS entry, CAST(bm25(postings, ?, ?, ?) * 1e15 AS INTEGER) AS score"
        " FROM postings WHERE postings MATCH ?",
        (_TITLE_WEIGHT, _TOPIC_WEIGHT, _PROSE_WEIGHT, term),
    )
    # FTS5 negates its scores, and gives a word in half of the entries an IDF of 1e-6. In a small
    # repository that is most words, so its IDF is exchanged for one that stays above zero.
    odds = (entries - len(rows) + 0.5) / (len(rows) + 0.5)
    factor = -1e-15 * math.log(1 + odds) / (math.log(odds) if odds > 1 else 1e-6)
    for row, score in zip(rows, scores, strict=True):
        sums[row] = sums.get(row, 0.0) + factor * score


def with_topic_share(best_first: Sequence[Scored]) -> list[Scored]:
    """A file in which several entries match is more likely to be about the question."""
    by_file: dict[str, list[float]] = {}
    for one in best_first:
        by_file.setdefault(one.path, []).append(one.score)
    bonus = {
        path: _TOPIC_SHARE * sum(scores[:_TOPIC_BEST]) / _TOPIC_BEST
        for path, scores in by_file.items()
    }
    raised = (Scored(row, score + bonus[path], path, line) for row, score, path, line in best_first)
    return sorted(raised, key=lambda one: (-one.score, one.path, one.line))
