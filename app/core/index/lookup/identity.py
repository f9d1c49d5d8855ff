"""Ids: the shortest unique prefixes, duplicates, and finding what an id names."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Collection
from itertools import takewhile

from ...model.entry import COMMIT, HANDOFF, RECORD, Problem
from ...system.errors import BadInput, NotFound
from ...system.text import encodable

SHORT_ID_LENGTH = 8
SHORT_HASH_LENGTH = 7
"""As git shortens a commit's."""
LAST_CHARACTER = "\U0010ffff"


def ref_hash(ref: str) -> str:
    """The hash that gives a short id to an entry without an Id."""
    return hashlib.sha1(ref.encode(), usedforsecurity=False).hexdigest()


def _long_id(entry_id: str, uuid: str | None) -> str:
    return entry_id if entry_id == uuid else ref_hash(entry_id)


def assign_ids(db: sqlite3.Connection, checked_up_to: int, root: str = "") -> None:
    """Lengthen prefixes that clash. Of entries that share an Id, the oldest keeps it.

    Only rows after `checked_up_to`, and those that clashed before, can have changed.
    """
    rename = "UPDATE entries SET id = ?, short_id = ?, clashes = ? WHERE entry = ?"
    earlier = db.execute("SELECT coalesce(uuid, ref), uuid, entry FROM entries WHERE clashes")
    reset = [(own, _long_id(own, uuid)[:SHORT_ID_LENGTH], False, row) for own, uuid, row in earlier]
    db.executemany(rename, reset)
    values = (checked_up_to, json.dumps([row for *_, row in reset]))

    def sharing(column: str) -> str:
        return (
            f"{column} IN (SELECT {column} FROM entries one"
            " WHERE (entry > ? OR entry IN (SELECT value FROM json_each(?))) AND EXISTS"
            f" (SELECT 1 FROM entries WHERE {column} = one.{column} AND entry != one.entry))"
        )

    sql = f"SELECT uuid, path, ref, entry FROM entries WHERE {sharing('uuid')} ORDER BY path, line"
    later = _later_duplicates(db.execute(sql, values).fetchall(), root)
    db.executemany(
        rename, [(ref, ref_hash(ref)[:SHORT_ID_LENGTH], True, row) for ref, row in later]
    )
    sql = f"SELECT id, uuid, entry FROM entries WHERE {sharing('short_id')}"
    clashing = db.execute(sql, values).fetchall()
    prefixes = shortest_prefixes(sorted({_long_id(own, uuid) for own, uuid, _ in clashing}))
    db.executemany(
        rename, [(own, prefixes[_long_id(own, uuid)], True, row) for own, uuid, row in clashing]
    )


def _later_duplicates(
    duplicates: list[tuple[str, str, str, int]], root: str
) -> list[tuple[str, int]]:
    """The `ref` and row of each entry that repeats an Id. The oldest file's first one keeps it."""
    files: dict[str, dict[str, int]] = {}
    for uuid, path, _, row in duplicates:
        files.setdefault(uuid, {}).setdefault(path, row)
    first: Callable[[Collection[str]], str] = min
    if root and (paths := {path for rows in files.values() if len(rows) > 1 for path in rows}):
        from ...system.git.oldest_file import FileAges

        first = FileAges(root, paths).first
    kept = {rows[first(rows)] for rows in files.values()}
    return [(ref, row) for _, _, ref, row in duplicates if row not in kept]


def shortest_prefixes(ordered: list[str]) -> dict[str, str]:
    padded = ["", *ordered, ""]
    return {
        uuid: uuid[: max(SHORT_ID_LENGTH, 1 + _shared(before, uuid), 1 + _shared(uuid, after))]
        for before, uuid, after in zip(padded, ordered, padded[2:], strict=False)
    }


def _shared(first: str, second: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def duplicate_ids(db: sqlite3.Connection) -> list[Problem]:
    rows = db.execute("SELECT path, line, uuid FROM entries WHERE clashes AND id != uuid")
    return [
        Problem(path, line, f"Id {uuid} is used twice; give this entry a new one")
        for path, line, uuid in rows
    ]


def entries_named(
    db: sqlite3.Connection, name: str, *, shortest: int = SHORT_ID_LENGTH
) -> list[int]:
    """The rows that an Id, a hash, a short id, a record's number or a `path#anchor` may mean."""
    exact = db.execute(
        "SELECT entry FROM entries WHERE (uuid IN (?1, lower(?1)) AND id = uuid) OR ref = ?1",
        (name,),
    ).fetchall()
    if exact:
        return [entry for (entry,) in exact]
    if numbered := records_numbered(db, name):
        return list(numbered)
    # Among many thousands of hashes, a few characters would name one by chance.
    least = {RECORD: shortest, HANDOFF: shortest, COMMIT: SHORT_HASH_LENGTH}
    return [
        entry
        for prefix in dict.fromkeys((name, name.lower()) * (len(name) >= min(least.values())))
        for entry, entry_id, uuid, kind in db.execute(
            "SELECT entry, id, uuid, kind FROM entries"
            " WHERE short_id >= ?1 AND short_id < ?1 || ?2",
            (prefix[:SHORT_ID_LENGTH], LAST_CHARACTER),
        )
        if len(name) >= least.get(kind, SHORT_ID_LENGTH)
        and _long_id(entry_id, uuid).startswith(prefix)
    ]


def records_numbered(db: sqlite3.Connection, name: str) -> dict[int, str]:
    """The row and path of each decision record that a name such as `ADR-0002` may mean."""
    if not any(map(str.isdigit, name)):
        return {}
    from .adr_names import records_named

    return {one.row: one.path for one in records_named(db, name)}


def entries_meant(db: sqlite3.Connection, name: str) -> list[int]:
    """The rows that an id, a path or `path:line` may mean."""
    name = encodable(name)
    return entries_named(db, name) or (_entries_at(db, name) if name else [])


def resolve(db: sqlite3.Connection, name: str, from_root: str) -> int:
    """`from_root` is the name as a path, since those are also printed from the current folder."""
    rows = entries_meant(db, name) or entries_meant(db, from_root)
    if len(rows) == 1:
        return rows[0]
    from .adr_names import ambiguity, records_named, records_typed

    name = encodable(name)
    if records := records_named(db, name) if rows else records_typed(db, name):
        if len(records) == 1:
            return records[0].row
        raise BadInput(f"{ambiguity(name, [one.path for one in records])}; give its path")
    if rows:
        sql = "SELECT short_id FROM entries WHERE entry = ?"
        some = ", ".join(db.execute(sql, (row,)).fetchone()[0] for row in rows[:5])
        raise BadInput(f"{name!r} names {len(rows):,} entries; give one id, such as {some}")
    advice = "look for it with `ktw find`"
    if len(name) < SHORT_ID_LENGTH and not name.lower().strip("0123456789abcdef"):
        advice = f"give at least {SHORT_ID_LENGTH} characters of it"
    raise NotFound(f"no entry has the id {name!r}; {advice}")


def _entries_at(db: sqlite3.Connection, place: str) -> list[int]:
    """The rows of a file, or the one around `path:line`."""
    rows = db.execute("SELECT entry FROM entries WHERE path = ? ORDER BY line", (place,)).fetchall()
    path, _, lines = place.rpartition(":")
    line = lines.partition("-")[0]
    if not rows and path and line.isdecimal() and len(line) < 10:
        rows = db.execute(
            "SELECT entry FROM entries WHERE path = ? AND ? BETWEEN line AND end_line"
            " ORDER BY line DESC LIMIT 1",
            (path, int(line)),
        ).fetchall()
    return [entry for (entry,) in rows]
