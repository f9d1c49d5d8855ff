"""From the names that grounds were collected under to the entries, best first."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..index import catalog, identity
from ..model.entry import HANDOFF, SUPERSEDED
from .commits import EntryName
from .reasons import COMMENT, WEIGHTS, Ground, Reason


def reasons_by_row(
    db: sqlite3.Connection, grounds: Mapping[EntryName, Sequence[Ground]]
) -> dict[int, Reason]:
    by_row: dict[int, list[Ground]] = defaultdict(list)
    for entry, found in grounds.items():
        if len(rows := _rows(db, entry)) == 1:
            by_row[rows[0]] += found
    reasons = {}
    for row, hit in catalog.hits_by_row(db, by_row).items():
        kinds = {ground.kind for ground in by_row[row]}
        if HANDOFF not in hit.types or COMMENT in kinds:
            score = float(sum(WEIGHTS[kind] for kind in kinds))
            reasons[row] = Reason(hit._replace(score=score), _strongest_first(by_row[row]))
    return dict(sorted(reasons.items(), key=lambda pair: _rank(pair[1])))


def _strongest_first(grounds: Iterable[Ground]) -> tuple[Ground, ...]:
    return tuple(sorted(set(grounds), key=lambda one: (-WEIGHTS[one.kind], *one[1:])))


def _rows(db: sqlite3.Connection, entry: EntryName) -> list[int]:
    rows = identity.entries_meant(db, entry.name)
    if not rows and entry.title:
        sql = "SELECT entry FROM entries WHERE title = ?"
        return [row for (row,) in db.execute(sql, (entry.title,))]
    return rows


def _rank(reason: Reason) -> tuple[bool, float, int]:
    return reason.hit.status == SUPERSEDED, -reason.hit.score, -len(reason.grounds)
