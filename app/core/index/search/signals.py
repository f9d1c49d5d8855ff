"""The values that the ranking weighs, for `benchmarks/tuning.py` to fit its weights on."""

import sqlite3
from collections.abc import Mapping, Sequence

from ..lookup.hits import among
from ..query import Query
from .matching import matching
from .ranking import POOL, Ranker
from .rescoring import Rescorer


def ranking_signals(
    db: sqlite3.Connection, ranker: Ranker, query: Query, semantic: Rescorer | None
) -> dict[str, list[float]]:
    """Each candidate's `Signals` or, with `semantic`, those that it weighs."""
    matches, best = ranker.rank(db, matching(db, query), None, POOL)
    signals: Mapping[int, Sequence[float]] = (
        semantic.signals(db, matches, best)
        if semantic
        else {one.row: one.signals for one in best if one.signals}
    )
    ids = dict(db.execute(f"SELECT entry, id FROM entries WHERE {among(signals)}"))
    return {ids[row]: list(values) for row, values in signals.items()}
