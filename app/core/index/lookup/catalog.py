"""Looking up entries, files, topics and links in the cache. `Index` has these as methods."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...model.entry import COMMIT, HANDOFF, NOTE, RECORD, Detail, Hit, Link, searched_fields
from ...project.layout import CLONED_TOPIC
from ..filters import LISTED_KINDS, MEMBER
from ..storage import schema
from . import identity
from .hits import BY_PLACE, hits_by_row, hits_where, stored_prose, text_and_prose

MAX_COUNTED_WORDS = 50
_NOT_CLONED = "unit NOT IN (SELECT unit FROM units WHERE read_as = ?)"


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


class RecordText(NamedTuple):
    """A record, with the words in which it may mention something."""

    id: str
    ref: str
    title: str
    member: str
    topic: str
    topic_title: str
    path: str
    end_line: int
    text: str
    """Its prose, and its fields of free text."""


class EntrySummary(NamedTuple):
    """What a list needs of an entry."""

    id: str
    short_id: str
    ref: str
    """Its `path#anchor`."""
    uuid: str
    title: str
    status: str
    topic: str
    path: str
    author: str
    date: str
    is_reason: bool
    words: int
    """Of its prose, up to MAX_COUNTED_WORDS."""


def hits_by_id(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, Hit]:
    """By full ids. An unknown one is left out."""
    return {
        hit.id: hit
        for one in dict.fromkeys(ids)
        for hit in hits_where(db, "(uuid = ? OR ref = ?) AND id = ?", (one, one, one)).values()
    }


def named(
    db: sqlite3.Connection, names: Iterable[str], *, or_places: bool = False
) -> dict[str, Hit]:
    """For each name that stands for exactly one entry. A place is a path or `path:line`."""
    look_up = identity.entries_meant if or_places else identity.entries_named
    rows = {name: found[0] for name in names if len(found := look_up(db, name)) == 1}
    hits = hits_by_row(db, rows.values())
    return {name: hits[row] for name, row in rows.items()}


def numbered(db: sqlite3.Connection, name: str) -> list[Hit]:
    """Every decision record that a name such as `ADR-0002` may mean."""
    rows = identity.records_numbered(db, name)
    return list(hits_by_row(db, rows).values()) if rows else []


def _listed(db: sqlite3.Connection, condition: str, *values: object) -> list[Hit]:
    return list(hits_where(db, f"{LISTED_KINDS} AND {condition}", values).values())


def titled(db: sqlite3.Connection, title: str) -> list[Hit]:
    return _listed(db, "title = ?", title)


def with_fact(db: sqlite3.Connection, beginning: str) -> list[Hit]:
    """The records that have a field, such as Source, whose value starts with this text."""
    condition = "(SELECT instr(facts, ?) FROM texts WHERE texts.entry = entries.entry)"
    return _listed(db, condition, f'"{beginning}')


def facts(db: sqlite3.Connection, only_claims: bool = False) -> dict[str, list[tuple[str, str]]]:
    """By id, the fields such as Source of every record that has any. A name may be repeated.

    With `only_claims`, only of those that may cite a commit or be contradicted.
    """
    wanted = schema.CLAIMS if only_claims else "facts != '[]'"
    rows = db.execute(
        "SELECT id, facts FROM texts CROSS JOIN entries USING (entry)"
        f" WHERE kind = ? AND {wanted} ORDER BY {BY_PLACE}",
        (RECORD,),
    )
    return {one: [(name, value) for name, value in json.loads(found)] for one, found in rows}


def topic_entries(db: sqlite3.Connection, topic: str) -> list[Hit]:
    return _listed(db, "kind != ? AND topic = ?", HANDOFF, topic)


def commits(db: sqlite3.Connection, limit: int) -> list[Hit]:
    """The newest of those that give a reason."""
    condition = f"kind = '{COMMIT}' AND is_reason = 1"
    return list(hits_where(db, condition, (), limit=limit, order="time DESC, entry").values())


def summaries(db: sqlite3.Connection, kind: str) -> list[EntrySummary]:
    """Every entry of a kind, in the order of the files; commits newest first."""
    rows = db.execute(
        "SELECT id, short_id, ref, ifnull(uuid, ''), title, status, topic, path, author, date,"
        " is_reason, text, metadata_lines FROM entries JOIN texts USING (entry)"
        f" WHERE kind = ? ORDER BY {BY_PLACE}",
        (kind,),
    )
    return [
        EntrySummary._make(
            (*row, len(stored_prose(text, offsets).split(None, MAX_COUNTED_WORDS - 1)))
        )
        for *row, text, offsets in rows
    ]


def detail(db: sqlite3.Connection, row: int) -> Detail:
    facts, reader, changed, first, last = db.execute(
        "SELECT facts, read_as, files, covers_first, covers_last FROM texts"
        " JOIN entries USING (entry) JOIN units USING (unit) WHERE entry = ?",
        (row,),
    ).fetchone()
    text, prose = text_and_prose(db, row)
    pairs = [(name, value) for name, value in json.loads(facts)]
    paths = changed.split("\n") if changed else []
    return Detail(hits_by_row(db, [row])[row], text, prose, pairs, reader, paths, (first, last))


def texts(db: sqlite3.Connection, path: str | None = None) -> list[EntryText]:
    """Of one file's entries, or else of all in this repository that `ktw index` lists."""
    if path is None:
        return _texts(db, f"{LISTED_KINDS} AND {_NOT_CLONED}", CLONED_TOPIC)
    return _texts(db, "path = ?", path)


def searched_texts(db: sqlite3.Connection) -> list[EntryText]:
    """Of all in this repository that a search can find, with notes, comments and commits."""
    return _texts(db, f"+is_reason AND {_NOT_CLONED}", CLONED_TOPIC)


def _texts(db: sqlite3.Connection, condition: str, *values: str) -> list[EntryText]:
    rows = db.execute(
        "SELECT id, short_id, ref, e.title, types, e.named_member, e.topic, u.title, path, line,"
        f" read_as, text, metadata_lines FROM (SELECT *, {MEMBER} AS named_member FROM entries"
        f" WHERE {condition}) e JOIN units u USING (unit) JOIN texts USING (entry)"
        f" ORDER BY {BY_PLACE}",
        values,
    )
    return [EntryText._make((*row, stored_prose(row[-1], offsets))) for *row, offsets in rows]


def record_texts(db: sqlite3.Connection) -> list[RecordText]:
    rows = db.execute(
        "SELECT id, ref, e.title, e.named_member, e.topic, u.title, path, end_line, text,"
        f" metadata_lines, facts FROM (SELECT *, {MEMBER} AS named_member FROM entries"
        " WHERE kind = ?) e JOIN units u USING (unit) JOIN texts USING (entry) ORDER BY path, line",
        (RECORD,),
    )
    found = []
    for *row, text, offsets, pairs in rows:
        fields = (value for _, value in searched_fields(json.loads(pairs)))
        found.append(RecordText._make((*row, "\n\n".join([*fields, stored_prose(text, offsets)]))))
    return found


def short_ids(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """With their titles, of what `ktw index` lists except handoffs."""
    condition = f"{LISTED_KINDS} AND kind != '{HANDOFF}'"
    sql = f"SELECT short_id, title FROM entries WHERE {condition} ORDER BY {BY_PLACE}"
    return db.execute(sql).fetchall()


def indexed_files(db: sqlite3.Connection, *readers: str) -> list[IndexedFile]:
    rows = db.execute(
        f"SELECT key, read_as, {MEMBER}, topic, title, digest FROM units"
        " WHERE read_as IN (SELECT value FROM json_each(?)) ORDER BY key",
        [json.dumps(readers)],
    )
    return [IndexedFile(*row) for row in rows]


def unread_files(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Those that were left out for their content, each with the reason."""
    return db.execute("SELECT key, left_out FROM units WHERE left_out != ''").fetchall()


def short_note_titles(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each with its path, in the order of the paths."""
    sql = "SELECT path, title FROM entries WHERE kind = ? AND length(title) <= 30 ORDER BY path"
    return db.execute(sql, (NOTE,)).fetchall()


def declined_files(db: sqlite3.Connection, reader: str) -> list[str]:
    """Those that their path offered to this reader, and that it did not take."""
    sql = "SELECT key FROM units WHERE reader = ?1 AND read_as != ?1 AND left_out = ''"
    return [path for (path,) in db.execute(sql, (reader,))]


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


def count_kinds(db: sqlite3.Connection) -> dict[str, int]:
    """The entries that are searched."""
    return dict(json.loads(schema.get_meta(db)["counts"]))


def count_files(db: sqlite3.Connection) -> int:
    sql = "SELECT count(DISTINCT unit) - (SELECT count(*) FROM entries WHERE kind = ?) FROM entries"
    return int(db.execute(sql, (COMMIT,)).fetchone()[0])
