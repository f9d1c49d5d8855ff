"""Ordering matches by BM25 over four fields, and then by further signals.

A record gains from its topic, with weights from `benchmarks/tuning.py`. A note, comment or commit
is weighted by `priors`.
"""

import json
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from operator import mul
from typing import NamedTuple

from ...model.entry import COMMENT, COMMIT, HANDOFF, NOTE, RECORD
from ..filters import Condition
from ..lookup.hits import among
from ..storage import schema
from ..storage.schema import columns
from . import priors
from .matches import Matches
from .matching import ANYWHERE, Matching
from .terms import QueryTerm

# Fixed, so that asking for more hits never reorders the first ones.
POOL = 100
_TOPIC_BEST = 3
_SATURATION, _LENGTH_SHARE = 2.5, 0.75
_REMEMBERED_TERMS = 40


class Signals(NamedTuple):
    """The scores whose weighted sum ranks a record."""

    own: float
    """BM25."""
    distinct: float
    """The same, with each word counting less the more of its topic's entries have it."""
    neighbours: float
    """The mean of the best scores in its topic."""
    topic: float
    """BM25 of its topic as one text, so that the words may lie in different entries."""


WEIGHTS = Signals(own=1.0, distinct=1.35, neighbours=1.55, topic=0.85)


class Scored(NamedTuple):
    """A matching entry with its score, and the columns that ranking and merging need."""

    row: int
    score: float
    path: str
    line: int
    kind: str
    unit: int
    words: int
    causes: int
    text_hash: int
    """Equal for entries with the same text."""
    signals: Signals | None = None


class Ranker:
    """Scores one term at a time and remembers the terms, which the next keystroke asks for again.

    It holds row numbers, so it must be replaced when the cache's generation changes.
    """

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self._terms: dict[str, QueryTerm] = {}
        self._entries: dict[str, int] = {}
        self._mean_sizes: dict[str, float] = {}
        """For each kind, the entries that a file has on average."""
        self._are_records_most = False
        self._smaller_pool: frozenset[int] = frozenset()
        self._last_best: list[int] = []
        self._last: tuple[object, tuple[Matches, list[Scored]]] | None = None

    def rank(
        self,
        db: sqlite3.Connection,
        matching: Matching,
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[Matches, list[Scored]]:
        """The rows that match, and the best: `limit`, or at least the pool."""
        names = list(dict.fromkeys([*matching.required, *matching.optional]))
        # Half of the keys of a question change no term.
        if not self._last or self._last[0] != (names, allowed, limit):
            self._last = (names, allowed, limit), self._rank(db, names, allowed, limit)
        return self._last[1]

    def _rank(
        self,
        db: sqlite3.Connection,
        names: Sequence[str],
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[Matches, list[Scored]]:
        if not self._entries:
            self._count(db)
        terms = [self._term(db, name) for name in names]
        matches = Matches(terms, allowed)
        count = None if limit is None else max(limit, POOL)
        scores = matches.best(db, count, self._smaller_pool, self._last_best)
        ordered = sorted(scores, key=scores.__getitem__, reverse=True)
        self._last_best = ordered[: 2 * POOL]
        records, others = (
            load_scored(db, list(islice(rows, POOL)), scores)
            for rows in self._records_and_others(ordered)
        )
        files = _units(db, records)
        in_files = set().union(*files.values())
        for term in terms if records else ():
            term.score(db, filter(in_files.__contains__, term.rows))
        records = best_first(_with_topics(records, terms, files, self._mean_sizes))
        pool = best_first([*records, *_with_priors(others, terms, records[:1])])
        pooled = {one.row for one in pool}
        wanted = None if limit is None else max(limit - len(pool), 0)
        rest = list(islice(filterfalse(pooled.__contains__, ordered), wanted))
        below = {row: min(scores[row], pool[-1].score) for row in rest}
        self._terms = dict(list(self._terms.items())[-_REMEMBERED_TERMS:])
        return matches, [*pool, *load_scored(db, rest, below)]

    def _count(self, db: sqlite3.Connection) -> None:
        entries, units = (json.loads(schema.get_meta(db)[one]) for one in ("counts", "units"))
        self._mean_sizes = {kind: count / units[kind] for kind, count in entries.items()}
        records = entries.get(RECORD, 0) + entries.get(HANDOFF, 0)
        self._are_records_most = 2 * records > sum(entries.values())
        kinds = (NOTE, COMMENT, COMMIT) if self._are_records_most else (RECORD, HANDOFF)
        sql = f"SELECT entry FROM entries WHERE kind IN ({', '.join('?' * len(kinds))})"
        self._smaller_pool = frozenset(columns(db, ["entry"], sql, kinds)[0])
        self._entries = entries

    def _records_and_others(self, rows: Sequence[int]) -> tuple[Iterator[int], ...]:
        """Records and handoffs, and the others. In two pools, no crowd of notes hides a record."""
        inside, outside = (
            pick(self._smaller_pool.__contains__, rows) for pick in (filter, filterfalse)
        )
        return (outside, inside) if self._are_records_most else (inside, outside)

    def _term(self, db: sqlite3.Connection, name: str) -> QueryTerm:
        known = self._terms.pop(name, None)
        self._terms[name] = known or QueryTerm(db, name, sum(self._entries.values()))
        return self._terms[name]


def allowed_rows(
    db: sqlite3.Connection, matching: Matching, condition: Condition
) -> list[int] | None:
    """The rows that the filters and phrases allow; None for all."""
    sql, values = condition
    for phrase in dict.fromkeys(matching.required):
        sql += f" AND entry IN ({ANYWHERE})"
        values = [*values, phrase, phrase]
    query = f"SELECT entry FROM entries WHERE {sql}"
    return columns(db, ["entry"], query, values)[0] if sql != "1" else None


def load_scored(
    db: sqlite3.Connection, rows: Sequence[int], scores: dict[int, float]
) -> list[Scored]:
    names = ("entry", *Scored._fields[2:-1])
    found, *rest = columns(db, names, f"SELECT {', '.join(names)} FROM entries WHERE {among(rows)}")
    places = dict(zip(found, zip(*rest, strict=True), strict=True))
    return [Scored(row, scores[row], *places[row]) for row in rows]


def best_first(scored: Sequence[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda one: (-one.score, one.path, one.line, one.text_hash))


def _units(db: sqlite3.Connection, pool: Sequence[Scored]) -> dict[int, range]:
    """The rows of each file or commit that has an entry in the pool."""
    spans = columns(
        db,
        ("unit", "first", "last"),
        "SELECT unit, min(entry) AS first, max(entry) AS last FROM entries"
        f" WHERE unit IN ({','.join(str(one.unit) for one in pool)}) GROUP BY unit",
    )
    return {unit: range(first, last + 1) for unit, first, last in zip(*spans, strict=True)}


def _with_topics(
    pool: Sequence[Scored],
    terms: Sequence[QueryTerm],
    files: Mapping[int, range],
    mean_sizes: Mapping[str, float],
) -> list[Scored]:
    """`pool` is best first. A topic is a file."""
    by_file: dict[int, list[Scored]] = {}
    for one in pool:
        by_file.setdefault(one.unit, []).append(one)
    found = []
    for unit, members in by_file.items():
        file, topic, distinct = files[unit], 0.0, [0.0] * len(members)
        mean_size = mean_sizes[members[0].kind]
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * len(file) / mean_size)
        for term in terms:
            if not (rows := _within(term.rows, file)):
                continue
            rarity, scores = term.rarity, term.scores
            frequency = sum(map(scores.__getitem__, rows)) / rarity
            topic += rarity * frequency * (_SATURATION + 1) / (frequency + damping)
            sharing = rows if term.text_rows is term.rows else _within(term.text_rows, file)
            distinctness = 1 - len(sharing) / (len(file) + 1)
            for number, one in enumerate(members):
                distinct[number] += distinctness * scores.get(one.row, 0.0)
        neighbours = sum(one.score for one in members[:_TOPIC_BEST]) / _TOPIC_BEST
        for one, its_own in zip(members, distinct, strict=True):
            signals = Signals(one.score, its_own, neighbours, topic)
            score = sum(map(mul, signals, WEIGHTS))
            found.append(one._replace(score=score, signals=signals))
    return found


def _with_priors(
    pool: Sequence[Scored], terms: Sequence[QueryTerm], best_record: Sequence[Scored]
) -> list[Scored]:
    """Only the share of the query that a text covers is set against the best record's."""

    def covered(row: int) -> float:
        return sum(one.rarity for one in terms if row in one.scores)

    most = max((covered(one.row) for one in best_record or pool), default=1.0)
    found = []
    for one in pool:
        factor = priors.factor(one.words, one.causes, covered(one.row) / most)
        signals = Signals(one.score, one.score * factor / sum(WEIGHTS), 0.0, 0.0)
        found.append(one._replace(score=one.score * factor, signals=signals))
    return found


def _within(rows: list[int], file: range) -> list[int]:
    return rows[bisect_left(rows, file.start) : bisect_left(rows, file.stop)]
