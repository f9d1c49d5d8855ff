"""Ordering matches by BM25 over four fields, and then by further signals.

A record gains from its topic, with weights from `benchmarks/tuning.py`. A note, comment or commit
is weighted by `priors`.
"""

import json
import math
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
from .matching import ANYWHERE, IN_FIELDS, Matching

# Title, topic, prose, and the prose's opening again. A title outweighs the last two together.
_FIELD_WEIGHTS = (2.2, 1.0, 1.0, 1.0)
# In Source and the like, a number names an issue or a commit. A word says less than in prose.
_FIELD_WORD_WEIGHT = 0.2
# Fixed, so that asking for more hits never reorders the first ones.
POOL = 100
_TOPIC_BEST = 3
_SATURATION, _LENGTH_SHARE = 2.5, 0.75
_REMEMBERED_SUMS, _REMEMBERED_TERMS = 8, 40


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


class _Term(NamedTuple):
    rarity: float
    rows: list[int]
    """Ascending. The rows of a file follow one another, so a file is a slice."""
    scores: list[float]
    text_rows: list[int]
    """Without those that have it only in a field such as Source."""


class _Sizes(NamedTuple):
    entries: int
    records: int
    """With the handoffs."""
    mean: dict[str, float]
    """For each kind, the entries that a file has on average."""


class Ranker:
    """Scores one term at a time and remembers the sums, so a keystroke costs only its own word.

    It holds row numbers, so it must be replaced when the cache's generation changes.
    """

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self._sums: dict[tuple[str, ...], dict[int, float]] = {}
        self._terms: dict[str, _Term] = {}
        self._known_sizes: _Sizes | None = None
        self._smaller_pool: frozenset[int] | None = None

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
        ordered = sorted(scores, key=scores.__getitem__, reverse=True)
        records, others = (
            load_scored(db, list(islice(rows, POOL)), scores)
            for rows in self._records_and_others(db, ordered)
        )
        records = best_first(
            _with_topics(records, terms, _units(db, records), self._sizes(db).mean)
        )
        pool = best_first([*records, *_with_priors(others, terms, records[:1])])
        pooled = {one.row for one in pool}
        wanted = None if limit is None else max(limit - len(pool), 0)
        rest = list(islice(filterfalse(pooled.__contains__, ordered), wanted))
        below = {row: min(scores[row], pool[-1].score) for row in rest}
        self._sums = dict(list(self._sums.items())[-_REMEMBERED_SUMS:])
        self._terms = dict(list(self._terms.items())[-_REMEMBERED_TERMS:])
        return scores, [*pool, *load_scored(db, rest, below)]

    def _sizes(self, db: sqlite3.Connection) -> _Sizes:
        if self._known_sizes is None:
            entries, units = (json.loads(schema.get_meta(db)[one]) for one in ("counts", "units"))
            mean = {kind: count / units[kind] for kind, count in entries.items()}
            records = entries.get(RECORD, 0) + entries.get(HANDOFF, 0)
            self._known_sizes = _Sizes(sum(entries.values()), records, mean)
        return self._known_sizes

    def _records_and_others(
        self, db: sqlite3.Connection, rows: Sequence[int]
    ) -> tuple[Iterator[int], ...]:
        """Records and handoffs, and the others. In two pools, no crowd of notes hides a record."""
        sizes = self._sizes(db)
        are_most = 2 * sizes.records > sizes.entries
        if self._smaller_pool is None:
            kinds = (NOTE, COMMENT, COMMIT) if are_most else (RECORD, HANDOFF)
            sql = f"SELECT entry FROM entries WHERE kind IN ({', '.join('?' * len(kinds))})"
            self._smaller_pool = frozenset(columns(db, ["entry"], sql, kinds)[0])
        inside, outside = (
            pick(self._smaller_pool.__contains__, rows) for pick in (filter, filterfalse)
        )
        return (outside, inside) if are_most else (inside, outside)

    def _term(self, db: sqlite3.Connection, name: str) -> _Term:
        is_known = name in self._terms
        self._terms[name] = (
            self._terms.pop(name) if is_known else _read(db, name, self._sizes(db).entries)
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
                for _, rows, scores, _ in terms[known:end]:
                    for row, score in zip(rows, scores, strict=True):
                        sums[row] = sums.get(row, 0.0) + score
                self._sums[names[:end]], known = sums, end
        return sums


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
    found = _Term(rarity, rows, [factor * score for score in scores], rows)
    (in_fields,) = columns(db, ("entry",), IN_FIELDS, (term,))
    weight = 1.0 if any(map(str.isdigit, term)) else _FIELD_WORD_WEIGHT
    return _with_fields(found, in_fields, entries, weight) if in_fields else found


def _with_fields(term: _Term, in_fields: Sequence[int], entries: int, weight: float) -> _Term:
    """Adds the records that have it only in a field. Weight 1 is one use in an average text."""
    count = len({*term.rows, *in_fields})
    rarity = math.log(1 + (entries - count + 0.5) / (count + 0.5))
    scores = dict.fromkeys(in_fields, weight * rarity)
    scores.update(zip(term.rows, term.scores, strict=True))
    rows = sorted(scores)
    return _Term(
        term.rarity if term.rows else rarity, rows, [scores[row] for row in rows], term.rows
    )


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
    terms: Sequence[_Term],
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
        for rarity, rows, scores, text_rows in terms:
            start, stop = bisect_left(rows, file.start), bisect_left(rows, file.stop)
            if start == stop:
                continue
            frequency = sum(scores[start:stop]) / rarity
            topic += rarity * frequency * (_SATURATION + 1) / (frequency + damping)
            sharing = bisect_left(text_rows, file.stop) - bisect_left(text_rows, file.start)
            distinctness = 1 - sharing / (len(file) + 1)
            for number, one in enumerate(members):
                if (at := bisect_left(rows, one.row, start, stop)) < stop and rows[at] == one.row:
                    distinct[number] += distinctness * scores[at]
        neighbours = sum(one.score for one in members[:_TOPIC_BEST]) / _TOPIC_BEST
        for one, its_own in zip(members, distinct, strict=True):
            signals = Signals(one.score, its_own, neighbours, topic)
            score = sum(map(mul, signals, WEIGHTS))
            found.append(one._replace(score=score, signals=signals))
    return found


def _with_priors(
    pool: Sequence[Scored], terms: Sequence[_Term], best_record: Sequence[Scored]
) -> list[Scored]:
    """Only the share of the query that a text covers is set against the best record's."""

    def covered(row: int) -> float:
        return sum(one.rarity for one in terms if _holds(one.rows, row))

    most = max((covered(one.row) for one in best_record or pool), default=1.0)
    found = []
    for one in pool:
        factor = priors.factor(one.words, one.causes, covered(one.row) / most)
        signals = Signals(one.score, one.score * factor / sum(WEIGHTS), 0.0, 0.0)
        found.append(one._replace(score=one.score * factor, signals=signals))
    return found


def _holds(rows: Sequence[int], row: int) -> bool:
    return (at := bisect_left(rows, row)) < len(rows) and rows[at] == row
