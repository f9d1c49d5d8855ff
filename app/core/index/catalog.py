"""Reading entries, links, topics and counts from the cache."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..model.entry import RESOLVED, SUPERSEDED_BY, Detail, Hit, Link, Problem, Successor, prose_of
from .excerpt import Marks, gist
from .identity import duplicate_ids

_NO_MARKS = Marks()


class Topic(NamedTuple):
    name: str
    title: str
    entries: int


def hits_where(
    db: sqlite3.Connection,
    condition: str,
    values: Iterable[object],
    *,
    limit: int | None = None,
    marks: Marks = _NO_MARKS,
) -> dict[int, Hit]:
    """Hits by row, in the order of their files."""
    rows = db.execute(
        "SELECT entry, id, short_id, title, types, status, evidence, member, topic, path, line,"
        " end_line, EXISTS (SELECT 1 FROM links l WHERE l.source = id AND kind = ?)"
        f" FROM entries WHERE {condition} ORDER BY path, line LIMIT ?",
        (SUPERSEDED_BY, *values, -1 if limit is None else limit),
    ).fetchall()
    return {row[0]: _hit(db, row, marks) for row in rows}


def _hit(db: sqlite3.Connection, row: Any, marks: Marks) -> Hit:
    excerpt = gist(_text_and_prose(db, row[0])[1], marks)
    successor = _successor(db, row[1]) if row[12] else None
    return Hit._make((*row[1:4], tuple(row[4].splitlines()), *row[5:12], excerpt, 0.0, successor))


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


def hits_by_row(
    db: sqlite3.Connection, rows: Iterable[int], marks: Marks = _NO_MARKS
) -> dict[int, Hit]:
    return hits_where(db, f"entry IN ({','.join(map(str, rows))})", (), marks=marks)


def hits_by_id(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, Hit]:
    return {
        hit.id: hit
        for one in dict.fromkeys(ids)
        for hit in hits_where(db, "(uuid = ? OR ref = ?) AND id = ?", (one, one, one)).values()
    }


def _text_and_prose(db: sqlite3.Connection, row: int) -> tuple[str, str]:
    text, offsets = db.execute(
        "SELECT text, metadata_lines FROM texts WHERE entry = ?", (row,)
    ).fetchone()
    return text, stored_prose(text, offsets)


def stored_prose(text: str, metadata_lines: str) -> str:
    """From a row of `texts`."""
    return prose_of(text, [int(offset) for offset in metadata_lines.split()])


def detail(db: sqlite3.Connection, row: int) -> Detail:
    facts, reader = db.execute(
        "SELECT facts, reader FROM texts JOIN entries USING (entry) JOIN sources USING (source)"
        " WHERE entry = ?",
        (row,),
    ).fetchone()
    text, prose = _text_and_prose(db, row)
    pairs = [(name, value) for name, value in json.loads(facts)]
    return Detail(hits_by_row(db, [row])[row], text, prose, pairs, reader)


def links(db: sqlite3.Connection) -> list[Link]:
    return [Link(*row) for row in db.execute("SELECT * FROM links ORDER BY rowid")]


def topics(db: sqlite3.Connection) -> list[Topic]:
    rows = db.execute(
        "SELECT s.topic, min(s.title), sum(n) FROM sources s"
        " JOIN (SELECT source, count(*) n FROM entries GROUP BY source) USING (source)"
        " WHERE s.reader != 'handoff'"
        " GROUP BY s.topic ORDER BY min(s.reader = 'notes'), instr(s.topic, '/') > 0, s.topic"
    )
    return [Topic(*row) for row in rows]


def field_values(db: sqlite3.Connection, field: str) -> Counter[str]:
    """How many entries have each value of a filter's field."""
    column = {"type": "types"}.get(field, field)
    counts: Counter[str] = Counter()
    for values, count in db.execute(f"SELECT {column}, count(*) FROM entries GROUP BY 1"):
        counts.update(dict.fromkeys(values.splitlines(), count))
    return counts


def problems(db: sqlite3.Connection) -> list[Problem]:
    rows = db.execute("SELECT path, line, message FROM problems JOIN sources USING (source)")
    return [*(Problem(*row) for row in rows), *duplicate_ids(db)]


def count_where(db: sqlite3.Connection, condition: str, values: Iterable[object] = ()) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM entries WHERE {condition}", (*values,)).fetchone()[0]
    )


def count_files(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(DISTINCT path) FROM entries").fetchone()[0])
