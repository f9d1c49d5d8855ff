"""Ids: the shortest unique prefixes, duplicates, and finding what an id names."""

import sqlite3
from itertools import takewhile

from ..errors import BadInput, NotFound
from ..model.entry import Problem
from ..text import encodable

SHORT_ID_LENGTH = 8
LAST_CHARACTER = "\U0010ffff"


def assign_ids(db: sqlite3.Connection) -> None:
    """Lengthen prefixes that clash. Of entries that share an Id, the first keeps it."""
    db.execute(
        "UPDATE entries SET id = uuid, short_id = substr(uuid, 1, ?), clashes = 0 WHERE clashes",
        (SHORT_ID_LENGTH,),
    )
    prefixes = db.execute(
        "SELECT substr(uuid, 1, ?) FROM entries WHERE uuid NOT NULL GROUP BY 1 HAVING count(*) > 1",
        (SHORT_ID_LENGTH,),
    ).fetchall()
    for (prefix,) in prefixes:
        rows = db.execute(
            "SELECT entry, uuid, ref FROM entries WHERE uuid >= ?1 AND uuid < ?1 || ?2"
            " ORDER BY uuid, path, line",
            (prefix, LAST_CHARACTER),
        ).fetchall()
        unclaimed = shortest_prefixes(sorted({uuid for _, uuid, _ in rows}))
        db.executemany(
            "UPDATE entries SET id = ?, short_id = ?, clashes = 1 WHERE entry = ?",
            [
                (uuid, unclaimed.pop(uuid), entry) if uuid in unclaimed else (ref, ref, entry)
                for entry, uuid, ref in rows
            ],
        )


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
    """The rows that an Id, a prefix of one, or a `path#anchor` may mean."""
    exact = db.execute(
        "SELECT entry FROM entries WHERE (uuid IN (?1, lower(?1)) AND id = uuid) OR ref = ?1",
        (name,),
    ).fetchall()
    if not exact and len(name) >= shortest:
        for prefix in dict.fromkeys((name, name.lower())):
            exact += db.execute(
                "SELECT entry FROM entries WHERE uuid >= ?1 AND uuid < ?1 || ?2 AND id = uuid",
                (prefix, LAST_CHARACTER),
            )
    return [entry for (entry,) in exact]


def entries_meant(db: sqlite3.Connection, name: str) -> list[int]:
    """By a name, or else by a place."""
    name = encodable(name)
    return entries_named(db, name) or _entries_at(db, name)


def resolve(db: sqlite3.Connection, name: str, from_root: str) -> int:
    """`from_root` is the name as a path, since those are also printed from the current folder."""
    rows = entries_meant(db, name) or entries_meant(db, from_root)
    if len(rows) == 1:
        return rows[0]
    if rows:
        sql = "SELECT short_id FROM entries WHERE entry = ?"
        some = ", ".join(db.execute(sql, (row,)).fetchone()[0] for row in rows[:5])
        raise BadInput(f"{name!r} names {len(rows):,} entries; give one id, such as {some}")
    cure = "look for it with `ktw find`"
    if len(name) < SHORT_ID_LENGTH:
        cure = f"give at least {SHORT_ID_LENGTH} characters of it"
    raise NotFound(f"no entry has the id {name!r}; {cure}")


def _entries_at(db: sqlite3.Connection, place: str) -> list[int]:
    """The rows of a file, or the one around `path:line`."""
    rows = db.execute("SELECT entry FROM entries WHERE path = ? ORDER BY line", (place,)).fetchall()
    path, _, lines = place.rpartition(":")
    line = lines.partition("-")[0]
    if not rows and line.isdecimal() and len(line) < 10:
        rows = db.execute(
            "SELECT entry FROM entries WHERE path = ? AND ? BETWEEN line AND end_line",
            (path, int(line)),
        ).fetchall()
    return [entry for (entry,) in rows]
