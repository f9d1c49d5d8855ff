"""Reading hits from the cache. Every search imports this, so other lookups are in `catalog`."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from ...model.entry import (
    COMMIT,
    HANDOFF,
    RECORD,
    RESOLVED,
    SUPERSEDED_BY,
    Hit,
    Problem,
    StaleReason,
    Successor,
    prose_of,
    searched_fields,
)
from ..excerpt import Highlights, gist
from ..filters import MEMBER
from ..storage.schema import get_meta
from .identity import duplicate_ids

BY_PLACE = f"kind = '{COMMIT}', path, line, time DESC, entry"
"""In the order of the files, and then the commits, newest first."""

_NO_MARKS = Highlights()


def hits_where(
    db: sqlite3.Connection,
    condition: str,
    values: Iterable[object],
    *,
    limit: int | None = None,
    marks: Highlights = _NO_MARKS,
    order: str = BY_PLACE,
) -> dict[int, Hit]:
    """Hits by row."""
    rows = db.execute(
        f"SELECT entry, id, short_id, title, types, status, evidence, {MEMBER}, topic, path, line,"
        " end_line, EXISTS (SELECT 1 FROM links l WHERE l.source = id AND l.kind = ?),"
        f" kind, author, date FROM entries WHERE entry IN"
        f" (SELECT entry FROM entries WHERE {condition} ORDER BY {order} LIMIT ?) ORDER BY {order}",
        (SUPERSEDED_BY, *values, -1 if limit is None else limit),
    ).fetchall()
    return {row[0]: _hit(db, row, marks) for row in rows}


def _hit(db: sqlite3.Connection, row: Any, marks: Highlights) -> Hit:
    excerpt = gist(text_and_prose(db, row[0])[1], marks, title=row[3])
    field = _matching_field(db, row[0], marks) if row[13] == RECORD and any(marks) else ""
    if field and not marks.spans(f"{row[3]}\n{excerpt}"):
        excerpt = field
    successor = _successor(db, row[1]) if row[12] else None
    types = tuple(row[4].splitlines())
    stale = _stale_reasons(db, row[1]) if row[13] == RECORD else ()
    retracted = _retracted(db, row[1]) if row[13] == HANDOFF else ()
    return Hit._make(
        (*row[1:4], types, *row[5:12], excerpt, 0.0, successor, *row[13:], 0, stale, retracted)
    )


def _retracted(db: sqlite3.Connection, handoff: str) -> tuple[tuple[str, str], ...]:
    sql = "SELECT approach, reason FROM retracted WHERE handoff = ? GROUP BY number"
    return tuple(db.execute(sql, (handoff,)))


def _stale_reasons(db: sqlite3.Connection, entry_id: str) -> tuple[StaleReason, ...]:
    row = db.execute("SELECT reasons FROM stale WHERE id = ?", (entry_id,)).fetchone()
    return tuple(StaleReason(*one) for one in json.loads(row[0])) if row else ()


def _matching_field(db: sqlite3.Connection, row: int, marks: Highlights) -> str:
    (facts,) = db.execute("SELECT facts FROM texts WHERE entry = ?", (row,)).fetchone()
    fields = searched_fields(json.loads(facts))
    return next((gist(f"{name}: {text}", marks) for name, text in fields if marks.spans(text)), "")


def _successor(db: sqlite3.Connection, entry_id: str) -> Successor:
    state, target, written = db.execute(
        "SELECT state, target, written FROM links WHERE source = ? AND kind = ?"
        " ORDER BY state != ?, rowid",
        (entry_id, SUPERSEDED_BY, RESOLVED),
    ).fetchone()
    if state != RESOLVED:
        return Successor(state, "", "", written)
    short_id, title = db.execute(
        "SELECT short_id, title FROM entries WHERE (uuid = ?1 OR ref = ?1) AND id = ?1", (target,)
    ).fetchone()
    return Successor(state, target, short_id, title)


def among(rows: Iterable[int]) -> str:
    """The condition for these rows."""
    return f"entry IN ({','.join(map(str, rows))})"


def hits_by_row(
    db: sqlite3.Connection, rows: Iterable[int], marks: Highlights = _NO_MARKS
) -> dict[int, Hit]:
    return hits_where(db, among(rows), (), marks=marks)


def text_and_prose(db: sqlite3.Connection, row: int) -> tuple[str, str]:
    text, offsets = db.execute(
        "SELECT text, metadata_lines FROM texts WHERE entry = ?", (row,)
    ).fetchone()
    return text, stored_prose(text, offsets)


def stored_prose(text: str, metadata_lines: str) -> str:
    """From a row of `texts`."""
    return prose_of(text, [int(offset) for offset in metadata_lines.split()])


def problems(db: sqlite3.Connection) -> list[Problem]:
    rows = db.execute("SELECT key, line, message FROM problems CROSS JOIN units USING (unit)")
    stored = json.loads(get_meta(db).get("link_problems", "[]"))
    return [*(Problem(*row) for row in (*rows, *stored)), *duplicate_ids(db)]


def count_where(db: sqlite3.Connection, condition: str, values: Iterable[object] = ()) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM entries WHERE {condition}", (*values,)).fetchone()[0]
    )
