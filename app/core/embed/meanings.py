"""Ranking an index's entries by meaning, alone or together with their words."""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..search import schema
from ..search.ranking import POOL, Scored, best_first, placed
from . import builder, fusion, places, vectors
from .encoder import Encoder, Vector
from .passages import Passage, passages
from .store import Store

# Below this an entry has nothing to do with the question, and is no hit unless its words match.
_LEAST_SIMILARITY = 0.25
# After an edit, so few are computed on the spot that no builder is needed.
_ON_THE_SPOT = 8


@cache
def _encoder(model: str) -> Encoder:
    return Encoder(places.folder())


class Candidates(NamedTuple):
    rows: list[int]
    signs: fusion.Floats


class Meanings:
    """`folder` is the index's own cache, or empty. `build` starts a builder for what is missing."""

    def __init__(self, folder: str, build: Callable[[], None]) -> None:
        self._folder, self._build = folder, build
        self._stamp = ""
        self._vectors: vectors.Vectors | None = None
        self._passages: list[Passage] | None = None

    def probe(self, text: str, *, alone: bool) -> "Probe":
        """Slow the first time, and needs no index: call it before taking any lock."""
        store = Store()
        return Probe(self, store, _encoder(store.model).encode(text), alone)

    def current(self, db: sqlite3.Connection, store: Store, width: int) -> vectors.Vectors:
        stamp = f"{store.model} {schema.get_meta(db).get('generation')}"
        if stamp != self._stamp:
            self._stamp, self._passages = stamp, None
            self._vectors = vectors.load(self._folder, stamp) if self._folder else None
        if self._vectors is None or self._vectors.missing:
            wanted = self._passages = self._passages or passages(db)
            self._vectors = vectors.gather(wanted, store, width)
            if 0 < self._vectors.missing <= _ON_THE_SPOT:
                builder.compute(_encoder(store.model), store, builder.missing(store, wanted))
                self._vectors = vectors.gather(wanted, store, width)
            if self._vectors.missing:
                self._build()
            else:
                self._passages = None
                if self._folder:
                    vectors.save(self._folder, stamp, self._vectors)
        return self._vectors


class Probe:
    """One question."""

    def __init__(self, meanings: Meanings, store: Store, vector: Vector, alone: bool) -> None:
        self._meanings, self._store, self._vector, self._alone = meanings, store, vector, alone
        self.hints: tuple[str, ...] = ()
        self.candidates: Candidates | None = None

    def rerank(
        self,
        db: sqlite3.Connection,
        matches: Collection[int],
        best: Sequence[Scored],
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[int, list[Scored]]:
        """The number of hits, and the best of them."""
        rows, topics, matrix, missing = self._meanings.current(db, self._store, len(self._vector))
        if missing:
            self.hints = (
                f"vectors are partial: {len(rows) - missing:,} of {len(rows):,} entries have one, "
                "and the rest are being computed",
            )
        similarity = matrix @ self._vector
        is_near = similarity >= _LEAST_SIMILARITY
        near = np.flatnonzero(is_near if allowed is None else is_near & np.isin(rows, allowed))
        near = near[np.argsort(-similarity[near], kind="stable")]
        if self._alone:
            shown = near[:limit]
            scores = dict(zip(rows[shown].tolist(), similarity[shown].tolist(), strict=True))
            return len(near), best_first(placed(db, list(scores), scores))
        words = {one.row: one.score for one in best[:POOL]}
        if not (chosen := list(dict.fromkeys([*words, *rows[near[:POOL]].tolist()]))):
            return 0, []
        # One that is not among the best by its words is, at most, as good as the last of them.
        floor = min(words.values(), default=0)
        lexical = [words.get(row, floor if row in matches else 0) for row in chosen]
        at = np.searchsorted(rows, chosen)
        signs = fusion.signs(np.array(lexical, np.float32), similarity[at], topics[at])
        self.candidates = Candidates(chosen, signs)
        scores = dict(zip(chosen, (signs @ np.array(fusion.WEIGHTS)).tolist(), strict=True))
        rest = [one._replace(score=0.0) for one in best[POOL:] if one.row not in scores]
        added = sum(row not in matches for row in chosen)
        return len(matches) + added, [*best_first(placed(db, chosen, scores)), *rest]
