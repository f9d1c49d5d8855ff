"""Ordering matches: BM25 over four fields, and then what each one's topic adds.

The weights come from `benchmarks/tuning.py`.
"""

import math
import sqlite3
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from .columns import columns
from .filters import Condition
from .matching import Matching

# Title, topic, prose, and the prose's opening again. A title outweighs the last two together.
_FIELD_WEIGHTS = (2.2, 1.0, 1.0, 1.0)
# Fixed, so that asking for more hits never reorders the first ones.
POOL = 100
_TOPIC_BEST = 3
_SATURATION, _LENGTH_SHARE = 2.5, 0.75
_REMEMBERED_SUMS, _REMEMBERED_TERMS = 8, 40


class Signs(NamedTuple):
    """What speaks for an entry."""

    own: float
    """BM25."""
    distinct: float
    """The same, with each word counting less the more of its topic's entries have it."""
    neighbours: float
    """The mean of the best scores in its topic."""
    topic: float
    """BM25 of its topic as one text, so that the words may lie in different entries."""


WEIGHTS = Signs(own=1.0, distinct=1.35, neighbours=1.55, topic=0.85)


class Scored(NamedTuple):
    row: int
    score: float
    path: str
    line: int
    signs: Signs | None = None


class _Term(NamedTuple):
    rarity: float
    rows: list[int]
    """Ascending. The rows of a file follow one another, so a file is a slice."""
    scores: list[float]


class Ranker:
    """Scores one term at a time and remembers the sums, so a keystroke costs only its own word.

    It holds row numbers, so it must be replaced when the cache's generation changes.
    """

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self._sums: dict[tuple[str, ...], dict[int, float]] = {}
        self._terms: dict[str, _Term] = {}
        self._counts: tuple[int, int] | None = None

    def rank(
        self,
        db: sqlite3.Connection,
        matching: Matching,
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[Mapping[int, float], list[Scored]]:
        """The BM25 of each row that matches, and the best: `limit`, or at least the pool."""
        names = tuple(dict.fromkeys([*matching.required, *matching.optional]))
        terms = [self._term(db, name) for name in names]
        scores = self._summed(names, terms)
        if allowed is not None:
            scores = {row: scores[row] for row in allowed if row in scores}
        wanted = len(scores) if limit is None else max(limit, POOL)
        best = placed(db, sorted(scores, key=scores.__getitem__, reverse=True)[:wanted], scores)
        entries, files = self._count(db)
        pool = _with_topics(best[:POOL], terms, _files(db, best[:POOL]), entries / max(files, 1))
        self._sums = dict(list(self._sums.items())[-_REMEMBERED_SUMS:])
        self._terms = dict(list(self._terms.items())[-_REMEMBERED_TERMS:])
        return scores, [*best_first(pool), *best[POOL:]]

    def _count(self, db: sqlite3.Connection) -> tuple[int, int]:
        self._counts = (
            self._counts
            or db.execute(
                "SELECT (SELECT count(*) FROM entries), count(*) FROM sources"
                " WHERE NOT declined AND reader != 'review'"
            ).fetchone()
        )
        return self._counts

    def _term(self, db: sqlite3.Connection, name: str) -> _Term:
        is_known = name in self._terms
        self._terms[name] = (
            self._terms.pop(name) if is_known else _read(db, name, self._count(db)[0])
        )
        return self._terms[name]

    def _summed(self, names: tuple[str, ...], terms: Sequence[_Term]) -> dict[int, float]:
        known = next((n for n in range(len(names), 0, -1) if names[:n] in self._sums), 0)
        sums = self._sums.pop(names[:known], {})
        self._sums[names[:known]] = sums
        # The last word is the one being typed, so the sum before it is worth keeping too.
        for end in (len(names) - 1, len(names)):
            if end > known:
                sums = sums.copy()
                for _, rows, scores in terms[known:end]:
                    for row, score in zip(rows, scores, strict=True):
                        sums[row] = sums.get(row, 0.0) + score
                self._sums[names[:end]], known = sums, end
        return sums


def passing(db: sqlite3.Connection, matching: Matching, condition: Condition) -> list[int] | None:
    """The rows that the filters and phrases allow; None for all."""
    sql, values = condition
    if matching.required:
        sql += " AND entry IN (SELECT rowid FROM postings WHERE postings MATCH ?)"
        values = [*values, " AND ".join(matching.required)]
    query = f"SELECT entry FROM entries WHERE {sql}"
    return columns(db, ["entry"], query, values)[0] if values else None


def placed(db: sqlite3.Connection, rows: Sequence[int], scores: dict[int, float]) -> list[Scored]:
    chosen = f"SELECT * FROM entries WHERE entry IN ({','.join(map(str, rows))})"
    found, paths, lines = columns(db, ("entry", "path", "line"), chosen)
    places = dict(zip(found, zip(paths, lines, strict=True), strict=True))
    return [Scored(row, scores[row], *places[row]) for row in rows]


def best_first(scored: Sequence[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda one: (-one.score, one.path, one.line))


def _read(db: sqlite3.Connection, term: str, entries: int) -> _Term:
    # Integers survive the trip through JSON text faster than floats do.
    rows, scores = columns(
        db,
        ("entry", "score"),
        "SELECT rowid AS entry, CAST(bm25(postings, ?, ?, ?, ?) * 1e15 AS INTEGER) AS score"
        " FROM postings WHERE postings MATCH ? ORDER BY rowid",
        (*_FIELD_WEIGHTS, term),
    )
    # FTS5 negates its scores, and gives a word in half of the entries an IDF of 1e-6. In a small
    # repository that is most words, so its IDF is exchanged for one that stays above zero.
    odds = (entries - len(rows) + 0.5) / (len(rows) + 0.5)
    rarity = math.log(1 + odds)
    factor = -1e-15 * rarity / (math.log(odds) if odds > 1 else 1e-6)
    return _Term(rarity, rows, [factor * score for score in scores])


def _files(db: sqlite3.Connection, pool: Sequence[Scored]) -> dict[str, range]:
    """The rows of each file that has an entry in the pool."""
    marks = ",".join("?" * len(paths := list({one.path for one in pool})))
    spans = columns(
        db,
        ("path", "first", "last"),
        "SELECT path, min(entry) AS first, max(entry) AS last FROM entries"
        f" WHERE path IN ({marks}) GROUP BY path",
        paths,
    )
    return {path: range(first, last + 1) for path, first, last in zip(*spans, strict=True)}


def _with_topics(
    pool: Sequence[Scored], terms: Sequence[_Term], files: dict[str, range], mean_size: float
) -> list[Scored]:
    """`pool` is best first. A topic is a file."""
    by_file: dict[str, list[Scored]] = {}
    for one in pool:
        by_file.setdefault(one.path, []).append(one)
    found = []
    for path, members in by_file.items():
        file, topic, distinct = files[path], 0.0, [0.0] * len(members)
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * len(file) / mean_size)
        for rarity, rows, scores in terms:
            start, stop = bisect_left(rows, file.start), bisect_left(rows, file.stop)
            if start == stop:
                continue
            frequency = sum(scores[start:stop]) / rarity
            topic += rarity * frequency * (_SATURATION + 1) / (frequency + damping)
            telling = 1 - (stop - start) / (len(file) + 1)
            for number, one in enumerate(members):
                if (at := bisect_left(rows, one.row, start, stop)) < stop and rows[at] == one.row:
                    distinct[number] += telling * scores[at]
        neighbours = sum(one.score for one in members[:_TOPIC_BEST]) / _TOPIC_BEST
        for one, its_own in zip(members, distinct, strict=True):
            signs = Signs(one.score, its_own, neighbours, topic)
            score = sum(map(mul, signs, WEIGHTS))
            found.append(Scored(one.row, score, path, one.line, signs))
    return found
