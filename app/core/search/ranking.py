"""Ordering matches: BM25 over three fields, plus a share of the topic's best scores."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from .filters import Condition

_TITLE_WEIGHT, _TOPIC_WEIGHT, _PROSE_WEIGHT = 3.0, 1.0, 1.0
_TOPIC_SHARE = 0.5
_TOPIC_BEST = 3
# Fixed, so that asking for more hits never reorders the first ones.
_POOL = 200


class Scored(NamedTuple):
    row: int
    score: float
    path: str
    line: int


def rank(
    db: sqlite3.Connection, expression: str, condition: Condition, limit: int | None
) -> tuple[int, list[Scored]]:
    """The number of matches, and the best of them."""
    sql, values = condition
    joined = "CROSS JOIN entries ON entry = postings.rowid" if values else ""
    matches = f"FROM postings {joined} WHERE postings MATCH ? AND {sql}"
    wanted = -1 if limit is None else max(limit, _POOL)
    rows = db.execute(
        "SELECT entry, score, path, line FROM ("
        f" SELECT postings.rowid AS entry, -bm25(postings, ?, ?, ?) AS score {matches}"
        " ORDER BY score DESC, 1 LIMIT ?"
        ") CROSS JOIN entries USING (entry) ORDER BY score DESC, entry",
        (_TITLE_WEIGHT, _TOPIC_WEIGHT, _PROSE_WEIGHT, expression, *values, wanted),
    )
    scored = [Scored._make(row) for row in rows]
    total = len(scored)
    if total == wanted:
        (total,) = db.execute(f"SELECT count(*) {matches}", (expression, *values)).fetchone()
    return total, [*with_topic_share(scored[:_POOL]), *scored[_POOL:]][:limit]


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
