"""One term's rows, and its BM25 in those that are asked for."""

import math
import sqlite3
from collections.abc import Iterable
from itertools import filterfalse

from ..storage.schema import columns
from .matching import IN_FIELDS

# Title, topic, prose, and the prose's opening again. A title outweighs the last two together.
_FIELD_WEIGHTS = (2.2, 1.0, 1.0, 1.0)
# In Source and the like, a number names an issue or a commit. A word says less than in prose.
_FIELD_WORD_WEIGHT = 0.2
# FTS5's k1 + 1: no number of uses scores this many times a word's rarity.
_MOST_OF_A_WORD = 2.2
_SHARE_FOR_ALL = 0.3
_IN_TEXT = "FROM postings WHERE postings MATCH ?"


class QueryTerm:
    """A word or phrase of a query. Listing a row costs a tenth of scoring it."""

    def __init__(self, db: sqlite3.Connection, name: str, entries: int) -> None:
        self._name = name
        sql = f"SELECT rowid AS entry {_IN_TEXT} ORDER BY rowid"
        self.text_rows: list[int] = columns(db, ["entry"], sql, [name])[0]
        """Without those that have it only in a field such as Source."""
        self.rows = self.text_rows
        """Ascending. The rows of a file follow one another, so a file is a slice."""
        self.scores: dict[int, float] = {}
        """Of the rows that have been scored so far."""
        # FTS5 negates its scores, and gives a word in half of the entries an IDF of 1e-6. In a
        # small repository that is most words, so its IDF is exchanged for one that stays above 0.
        odds = _odds(len(self.rows), entries)
        self.rarity = math.log(1 + odds)
        self._factor = -1e-15 * self.rarity / (math.log(odds) if odds > 1 else 1e-6)
        if in_fields := columns(db, ["entry"], IN_FIELDS, [name])[0]:
            self._add_fields(in_fields, entries)
        self.ceiling = _MOST_OF_A_WORD * self.rarity
        """Above its score in any row."""

    def _add_fields(self, in_fields: list[int], entries: int) -> None:
        """Adds the records that have it only in a field. Weight 1 is one use in an average text."""
        added = set(in_fields).difference(self.text_rows)
        self.rows = sorted([*self.text_rows, *added])
        rarity = math.log(1 + _odds(len(self.rows), entries))
        weight = 1.0 if any(map(str.isdigit, self._name)) else _FIELD_WORD_WEIGHT
        self.scores = dict.fromkeys(added, weight * rarity)
        if not self.text_rows:
            self.rarity = rarity

    def score(self, db: sqlite3.Connection, rows: Iterable[int]) -> None:
        """Adds at least these of its `rows` to `scores`."""
        if len(self.scores) == len(self.rows):
            return
        if not (missing := list(filterfalse(self.scores.__contains__, rows))):
            return
        # Each call passes over all of its rows, so sparing a few is not worth another.
        if len(missing) > _SHARE_FOR_ALL * len(self.text_rows):
            self._read(db, self.text_rows, "", ())
            return
        # A byte for each row, since looking a row up in an IN list costs a third of scoring it.
        chosen = bytearray(max(missing))
        for row in missing:
            chosen[row - 1] = 1
        self._read(db, sorted(missing), "AND substr(?, rowid, 1) = x'01'", (chosen,))

    def _read(
        self, db: sqlite3.Connection, rows: list[int], condition: str, values: Iterable[object]
    ) -> None:
        # Integers survive the trip through JSON text faster than floats do.
        (scores,) = columns(
            db,
            ["score"],
            "SELECT CAST(bm25(postings, ?, ?, ?, ?) * 1e15 AS INTEGER) AS score"
            f" {_IN_TEXT} {condition} ORDER BY rowid",
            (*_FIELD_WEIGHTS, self._name, *values),
        )
        self.scores.update(zip(rows, map(self._factor.__mul__, scores), strict=True))


def _odds(count: int, entries: int) -> float:
    return (entries - count + 0.5) / (count + 0.5)
