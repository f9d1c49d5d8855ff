"""The files and commits that the cache holds, so that an update reads only what changed."""

import json
import sqlite3
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...project.listing import FileListing
from ...sources.source import Unit


class CachedUnit(NamedTuple):
    """The row, stamp and content hash of a file or commit in the cache."""

    row: int
    stamp: str
    digest: str


def stored_units(db: sqlite3.Connection, keys: Collection[str] | None) -> dict[Unit, CachedUnit]:
    """With these keys, or else all."""
    sql = f"SELECT {', '.join(Unit._fields)}, unit, stamp, digest FROM units"
    if keys is None:
        rows = db.execute(sql)
    else:
        chosen = "WHERE key IN (SELECT value FROM json_each(?))"
        rows = db.execute(f"{sql} {chosen}", [json.dumps(list(keys))])
    return {Unit._make(row[:6]): CachedUnit._make(row[6:]) for row in rows}


def changed_paths(db: sqlite3.Connection, listing: FileListing) -> set[str] | None:
    """Those whose stamp differs from the last listing's. None if there is none to compare with."""
    row = db.execute("SELECT stamps FROM listing WHERE settings = ?", [listing.settings]).fetchone()
    if row is None:
        return None
    before: dict[str, str] = json.loads(row[0])
    now = listing.stamps
    return {path for path, stamp in now.items() if before.pop(path, None) != stamp} | before.keys()


def remember(db: sqlite3.Connection, settings: str, stamps: Mapping[str, str]) -> None:
    db.execute("INSERT INTO listing VALUES (?, ?)", (settings, json.dumps(stamps)))


def forget(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM listing")
