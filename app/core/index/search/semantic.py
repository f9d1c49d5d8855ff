"""Ranking entries by their vectors, alone or together with their keywords."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..storage import schema
from ..vectors import builder, fusion, locations, vectors
from ..vectors.encoder import Encoder, Vector
from ..vectors.passages import Passage, passages
from ..vectors.store import VectorStore
from .matches import Matches
from .ranking import POOL, Scored, best_first, load_scored
from .rescoring import RESCORED, Likeness, Rescorer

# Below this an entry has nothing to do with the question, and is no hit unless its words match.
_LEAST_SIMILARITY = 0.25
# After an edit, so few are computed on the spot that no builder is needed.
_ON_THE_SPOT = 8


@cache
def _encoder(model: str) -> Encoder:
    return Encoder(locations.folder())


class VectorRanker:
    """Keeps the vectors of one index in memory.

    `folder` is the index's cache folder, or empty. `build` starts computing the missing vectors.
    """

    def __init__(self, folder: str, build: Callable[[], None]) -> None:
        self.folder, self._build = folder, build
        self._stamp = ""
        self._vectors: vectors.Vectors | None = None
        self._passages: list[Passage] | None = None

    def vector_query(self, text: str, *, alone: bool) -> "VectorQuery":
        """Slow the first time, and needs no index: call it before taking any lock."""
        store = VectorStore()
        return VectorQuery(text, self, store, _encoder(store.model).encode(text), alone)

    def current(self, db: sqlite3.Connection, store: VectorStore, width: int) -> vectors.Vectors:
        stamp = f"{store.model} {schema.get_meta(db).get('generation')}"
        if stamp != self._stamp:
            self._stamp, self._passages = stamp, None
            self._vectors = vectors.load(self.folder, stamp) if self.folder else None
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
                if self.folder:
                    vectors.save(self.folder, stamp, self._vectors)
        return self._vectors


class VectorQuery(Rescorer):
    """The vector of one query, which reranks that query's keyword matches."""

    def __init__(
        self, text: str, ranker: VectorRanker, store: VectorStore, vector: Vector, alone: bool
    ) -> None:
        super().__init__(text)
        self._ranker, self._store, self._vector, self._alone = ranker, store, vector, alone

    def rerank(
        self,
        db: sqlite3.Connection,
        matches: Matches,
        best: Sequence[Scored],
        allowed: Sequence[int] | None,
        limit: int | None,
    ) -> tuple[int, list[Scored]]:
        """The number of hits, and the best of them."""
        if self._alone:
            known, similarity, near = self._compared(db, allowed)
            shown = near[:limit]
            scores = dict(zip(known.rows[shown].tolist(), similarity[shown].tolist(), strict=True))
            return len(near), best_first(load_scored(db, list(scores), scores))
        rows, signals, is_compared = self._candidates(db, matches, best, allowed)
        scores = dict(zip(rows, (signals @ np.array(fusion.WEIGHTS)).tolist(), strict=True))
        ranked, rest = best_first(load_scored(db, rows, scores)), best
        if best and not is_compared[:RESCORED].any():
            # The model has nothing to say of the best matches, so they keep the default order.
            rest = [*ranked, *(one for one in best if one.row not in scores)]
            ranked = super().rerank(db, matches, best[:RESCORED], allowed, limit)[1]
        placed = {one.row for one in ranked}
        rest = [one._replace(score=0.0) for one in rest if one.row not in placed]
        added = sum(row not in matches for row in rows)
        return len(matches) + added, [*ranked, *rest]

    def signals(
        self, db: sqlite3.Connection, matches: Matches, best: Sequence[Scored]
    ) -> dict[int, Sequence[float]]:
        rows, signals, _ = self._candidates(db, matches, best, None)
        return dict(zip(rows, signals.tolist(), strict=True))

    def _candidates(
        self,
        db: sqlite3.Connection,
        matches: Matches,
        best: Sequence[Scored],
        allowed: Sequence[int] | None,
    ) -> tuple[list[int], fusion.Floats, NDArray[np.bool_]]:
        """The best matches and the nearest vectors; their `HybridSignals`; which have a vector."""
        known, similarity, near = self._compared(db, allowed)
        words = {one.row: one.score for one in best[:POOL]}
        rows = list(dict.fromkeys([*words, *known.rows[near[:POOL]].tolist()]))
        own = matches.scores(db, rows)
        # One outside the pool has only its own BM25, so it is scaled as the last one within.
        scale = min((score / own[row] for row, score in words.items()), default=0)
        lexical = np.array([words.get(row) or scale * own.get(row, 0) for row in rows])
        top = max(map(own.__getitem__, words), default=1)
        distinctness = {one.row: one.signals.distinct / top for one in best[:POOL] if one.signals}
        distinct = np.array([distinctness.get(row, 0.0) for row in rows])
        # An entry of a kind that gets no vector has no similarity.
        at = np.where(np.isin(rows, known.rows), np.searchsorted(known.rows, rows), -1)
        similarities = np.append(similarity, np.float32("nan"))[at]
        likeness = np.array(self.likeness(db, rows), np.float32).reshape(-1, len(Likeness._fields))
        signals = fusion.signals(lexical, distinct, similarities, likeness)
        return rows, signals, ~np.isnan(similarities)

    def _compared(
        self, db: sqlite3.Connection, allowed: Sequence[int] | None
    ) -> tuple[vectors.Vectors, fusion.Floats, NDArray[np.intp]]:
        """The vectors, each one's similarity, and the positions of the near ones, in order."""
        known = self._ranker.current(db, self._store, len(self._vector))
        if known.missing:
            have = (
                f"{len(known.rows) - known.missing:,} of {len(known.rows):,} entries have a vector"
            )
            self.warning = f"semantic search is incomplete: {have}; run `ktw cache --embed`"
        similarity = known.matrix @ self._vector
        is_near = similarity >= _LEAST_SIMILARITY
        near = np.flatnonzero(
            is_near if allowed is None else is_near & np.isin(known.rows, allowed)
        )
        return known, similarity, near[np.argsort(-similarity[near], kind="stable")]
