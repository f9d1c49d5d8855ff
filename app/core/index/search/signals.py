"""The values that the ranking weighs, for `benchmarks/tuning.py` to fit its weights on."""

import sqlite3
from typing import TYPE_CHECKING

from ..lookup.hits import among
from ..query import Query
from .matching import matching
from .ranking import POOL, Ranker

if TYPE_CHECKING:
    from .semantic import VectorQuery


def ranking_signals(
    db: sqlite3.Connection, ranker: Ranker, query: Query, semantic: "VectorQuery | None"
) -> dict[str, list[float]]:
    """Each candidate's `Signals` or, with `semantic`, its `HybridSignals`."""
    matches, best = ranker.rank(db, matching(db, query), None, POOL)
    signals = {one.row: list(one.signals) for one in best if one.signals}
    if semantic:
        rows, matrix = semantic.candidates(db, matches, best, None)
        signals = dict(zip(rows, matrix.tolist(), strict=True))
    ids = dict(db.execute(f"SELECT entry, id FROM entries WHERE {among(signals)}"))
    return {ids[row]: values for row, values in signals.items()}
