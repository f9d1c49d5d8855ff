"""Reordering the best keyword hits by what their words mean. It needs no stored vector."""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from ...system.errors import BadInput
from ..lookup.hits import among, stored_prose
from ..storage.schema import columns
from ..vectors import word_vectors
from .matches import Matches
from .ranking import Scored, best_first

# More cost time, and gain nothing. Fixed, so that asking for more hits never reorders the first.
RESCORED = 20
_READ_CHARACTERS, _OPENING_CHARACTERS = 2_000, 600
# Whoever types one word wants the entries that have it.
_LEAST_WORDS = 2


class Likeness(NamedTuple):
    """How like the query an entry's titles and opening are, from 0 to 1."""

    whole: float
    """The similarity of the two as wholes."""
    by_word: float
    """The mean similarity of each word of the query to the entry's nearest word."""


WEIGHTS = Likeness(whole=0.85, by_word=1.1)
"""Beside the keyword score as a share of the best. From `benchmarks/tuning.py`."""


class Rescorer:
    """Reranks one query's keyword matches by static word vectors."""

    def __init__(self, text: str) -> None:
        self._words = word_vectors.content_words(word_vectors.split_names(text))
        self.warning = ""
        """Says which vectors could not be used, if any."""

    def rerank(
        self,
        db: sqlite3.Connection,
        matches: Matches,
        best: Sequence[Scored],
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[int, list[Scored]]:
        """The number of hits, and the best of them."""
        first = best[: RESCORED if len(best) > 1 else 0]
        try:
            found = self.likeness(db, [one.row for one in first])
        except BadInput as error:
            self.warning = f"ranked by keywords only: {error}"
            return len(matches), list(best)
        rescored = [
            one._replace(score=one.score + best[0].score * sum(map(mul, likeness, WEIGHTS)))
            for one, likeness in zip(first, found, strict=True)
        ]
        return len(matches), [*best_first(rescored), *best[len(first) :]]

    def signals(
        self, db: sqlite3.Connection, matches: Matches, best: Sequence[Scored]
    ) -> dict[int, Sequence[float]]:
        """By row, the values that `rerank` weighs."""
        first = best[:RESCORED]
        found = zip(first, self.likeness(db, [one.row for one in first]), strict=True)
        return {one.row: (one.score / best[0].score, *likeness) for one, likeness in found}

    def likeness(self, db: sqlite3.Connection, rows: Sequence[int]) -> list[Likeness]:
        if len(self._words) < _LEAST_WORDS or not rows:
            return [Likeness(0.0, 0.0)] * len(rows)
        asked, asked_signs = _meaning(self._words)
        found = {}
        for row, *stored in zip(*_openings(db, rows), strict=True):
            direction, signs = _meaning_of_entry(*stored)
            whole = max(word_vectors.similarity(asked, direction), 0.0)
            found[row] = Likeness(whole, word_vectors.nearest_similarity(asked_signs, signs))
        return [found[row] for row in rows]


def _openings(db: sqlite3.Connection, rows: Sequence[int]) -> list[list[str]]:
    return columns(
        db,
        ("entry", "titles", "text", "metadata_lines"),
        f"SELECT entry, substr(u.title || ' ' || e.title, 1, {_OPENING_CHARACTERS}) AS titles,"
        f" substr(text, 1, {_READ_CHARACTERS}) AS text, metadata_lines"
        f" FROM entries e JOIN units u USING (unit) JOIN texts USING (entry) WHERE {among(rows)}",
    )


_Meaning = tuple[word_vectors.Direction, list[word_vectors.Signs]]


def _meaning(words: Sequence[bytes]) -> _Meaning:
    return word_vectors.direction(words), list(map(word_vectors.signs, words))


# The same hits come back on keystroke after keystroke.
@lru_cache(maxsize=512)
def _meaning_of_entry(titles: str, text: str, metadata_lines: str) -> _Meaning:
    opening = stored_prose(text, metadata_lines)[:_OPENING_CHARACTERS]
    return _meaning(word_vectors.content_words(f"{word_vectors.split_names(titles)} {opening}"))
