"""Reading entries, links, topics and counts from the cache."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...model.entry import (
    COMMIT,
    HANDOFF,
    NOTE,
    RESOLVED,
    SUPERSEDED_BY,
    Detail,
    Hit,
    Link,
    Problem,
    Successor,
    prose_of,
)
from ..excerpt import Highlights, gist
from ..search.filters import LISTED_KINDS, MEMBER
from ..storage import schema
from .identity import duplicate_ids

BY_PLACE = f"kind = '{COMMIT}', path, line, time DESC, entry"
"""In the order of the files, and then the commits, newest first."""
NEWEST_FIRST = "time DESC, entry"

_NO_MARKS = Highlights()


class IndexedTopic(NamedTuple):
    """A topic file, a folder of decision records, or a document."""

    name: str
    title: str
    entries: int


class IndexedFile(NamedTuple):
    """A file that one of the readers took."""

    path: str
    reader: str
    member: str
    topic: str
    title: str
    digest: str


class EntryText(NamedTuple):
    """An entry's words, for reading many at once."""

    id: str
    short_id: str
    ref: str
    """Its `path#anchor`."""
    title: str
    types: str
    """One a line."""
    member: str
    topic: str
    topic_title: str
    path: str
    line: int
    reader: str
    text: str
    prose: str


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
    excerpt = gist(_text_and_prose(db, row[0])[1], marks, title=row[3])
    successor = _successor(db, row[1]) if row[12] else None
    types = tuple(row[4].splitlines())
    return Hit._make((*row[1:4], types, *row[5:12], excerpt, 0.0, successor, *row[13:], 0))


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


def prose(db: sqlite3.Connection, row: int) -> str:
    return _text_and_prose(db, row)[1]


def stored_prose(text: str, metadata_lines: str) -> str:
    """From a row of `texts`."""
    return prose_of(text, [int(offset) for offset in metadata_lines.split()])


def detail(db: sqlite3.Connection, row: int) -> Detail:
    facts, reader, changed, first, last = db.execute(
        "SELECT facts, read_as, files, covers_first, covers_last FROM texts"
        " JOIN entries USING (entry) JOIN units USING (unit) WHERE entry = ?",
        (row,),
    ).fetchone()
    text, prose = _text_and_prose(db, row)
    pairs = [(name, value) for name, value in json.loads(facts)]
    paths = changed.split("\n") if changed else []
    return Detail(hits_by_row(db, [row])[row], text, prose, pairs, reader, paths, (first, last))


def texts_where(
    db: sqlite3.Connection, condition: str, values: Iterable[object]
) -> list[EntryText]:
    rows = db.execute(
        "SELECT id, short_id, ref, e.title, types, e.named_member, e.topic, u.title, path, line,"
        f" read_as, text, metadata_lines FROM (SELECT *, {MEMBER} AS named_member FROM entries"
        f" WHERE {condition}) e JOIN units u USING (unit) JOIN texts USING (entry)"
        f" ORDER BY {BY_PLACE}",
        (*values,),
    )
    return [EntryText._make((*row, stored_prose(row[-1], offsets))) for *row, offsets in rows]


def names_where(db: sqlite3.Connection, condition: str) -> list[tuple[str, str]]:
    """Short ids and titles."""
    sql = f"SELECT short_id, title FROM entries WHERE {condition} ORDER BY {BY_PLACE}"
    return db.execute(sql).fetchall()


def indexed_files(db: sqlite3.Connection, readers: Iterable[str]) -> list[IndexedFile]:
    rows = db.execute(
        f"SELECT key, read_as, {MEMBER}, topic, title, digest FROM units"
        " WHERE read_as IN (SELECT value FROM json_each(?)) ORDER BY key",
        [json.dumps(list(readers))],
    )
    return [IndexedFile(*row) for row in rows]


def unread_files(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Those that were left out for their content, each with the reason."""
    return db.execute("SELECT key, left_out FROM units WHERE left_out != ''").fetchall()


def links(db: sqlite3.Connection) -> list[Link]:
    return [Link(*row) for row in db.execute("SELECT * FROM links ORDER BY rowid")]


def topics(db: sqlite3.Connection) -> list[IndexedTopic]:
    rows = db.execute(
        "SELECT e.topic, min(u.title), sum(n) FROM (SELECT unit, topic, kind, count(*) n"
        f" FROM entries WHERE {LISTED_KINDS} AND kind != ? GROUP BY unit) e"
        " JOIN units u USING (unit) GROUP BY e.topic"
        " ORDER BY min(kind = ?), instr(e.topic, '/') > 0, e.topic",
        (HANDOFF, NOTE),
    )
    return [IndexedTopic(*row) for row in rows]


def field_values(db: sqlite3.Connection, field: str) -> Counter[str]:
    """How many entries have each value of a filter's field."""
    column = {"type": "types", "member": MEMBER}.get(field, field)
    scope = LISTED_KINDS if field == "topic" else "+is_reason"
    counts: Counter[str] = Counter()
    for values, count in db.execute(
        f"SELECT {column}, count(*) FROM entries WHERE {scope} GROUP BY 1"
    ):
        counts.update(dict.fromkeys(values.splitlines(), count))
    return counts


def problems(db: sqlite3.Connection) -> list[Problem]:
    rows = db.execute("SELECT key, line, message FROM problems CROSS JOIN units USING (unit)")
    return [*(Problem(*row) for row in rows), *duplicate_ids(db)]


def count_where(db: sqlite3.Connection, condition: str, values: Iterable[object] = ()) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM entries WHERE {condition}", (*values,)).fetchone()[0]
    )


def count_kinds(db: sqlite3.Connection) -> dict[str, int]:
    """The entries that are searched."""
    return dict(json.loads(schema.get_meta(db)["counts"]))


def count_files(db: sqlite3.Connection) -> int:
    sql = "SELECT count(DISTINCT unit) - (SELECT count(*) FROM entries WHERE kind = ?) FROM entries"
    return int(db.execute(sql, (COMMIT,)).fetchone()[0])
