"""The tables of the search cache."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from ... import __version__

# Raise this with any change to the tables, the tokeniser or what a reader makes of a file.
_FORMAT = 6
_VERSION = f"{_FORMAT} {__version__}"

_TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE sources (
    source INTEGER PRIMARY KEY,
    path TEXT NOT NULL, reader TEXT NOT NULL, member TEXT NOT NULL, topic TEXT NOT NULL,
    stamp TEXT NOT NULL, digest TEXT NOT NULL, title TEXT NOT NULL, declined INTEGER NOT NULL
);
CREATE TABLE problems (source INTEGER NOT NULL, line INTEGER NOT NULL, message TEXT NOT NULL);
CREATE TABLE entries (
    entry INTEGER PRIMARY KEY, source INTEGER NOT NULL,
    id TEXT NOT NULL, short_id TEXT NOT NULL, clashes INTEGER NOT NULL DEFAULT 0,
    uuid TEXT, ref TEXT NOT NULL, alias TEXT,
    title TEXT NOT NULL, types TEXT NOT NULL, status TEXT NOT NULL, evidence TEXT NOT NULL,
    member TEXT NOT NULL, topic TEXT NOT NULL,
    path TEXT NOT NULL, line INTEGER NOT NULL, end_line INTEGER NOT NULL,
    overruled INTEGER NOT NULL
);
CREATE INDEX entries_by_uuid ON entries (uuid) WHERE uuid IS NOT NULL;
CREATE INDEX entries_by_ref ON entries (ref);
CREATE INDEX entries_by_alias ON entries (alias) WHERE alias IS NOT NULL;
CREATE INDEX entries_by_place ON entries (path, line);
CREATE INDEX entries_that_clash ON entries (clashes) WHERE clashes;
CREATE INDEX entries_overruled ON entries (overruled) WHERE overruled;
CREATE TABLE texts (
    entry INTEGER PRIMARY KEY, metadata_lines TEXT NOT NULL, facts TEXT NOT NULL, text TEXT NOT NULL
);
CREATE TABLE refs (
    entry INTEGER NOT NULL, kind TEXT NOT NULL, written TEXT NOT NULL,
    target TEXT NOT NULL, url TEXT NOT NULL, backwards INTEGER NOT NULL,
    may_be_unindexed INTEGER NOT NULL
);
CREATE INDEX refs_by_entry ON refs (entry);
CREATE TABLE links (
    source TEXT NOT NULL, target TEXT NOT NULL, kind TEXT NOT NULL,
    state TEXT NOT NULL, written TEXT NOT NULL
);
CREATE INDEX links_by_source ON links (source);
CREATE INDEX links_by_target ON links (target);
CREATE TABLE handoffs (source INTEGER PRIMARY KEY, created_at, digest, predecessor, links);
CREATE TABLE reviews (
    source INTEGER PRIMARY KEY, handoff, verdict, note, reviewer, created_at, digest
);
CREATE TABLE dead_ends (source INTEGER NOT NULL, key, terms, approach, reason);
CREATE INDEX dead_ends_by_source ON dead_ends (source);
CREATE TABLE words (word TEXT PRIMARY KEY, term TEXT NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE postings USING fts5 (
    title, topic, prose, opening, tokenize = "ascii tokenchars '+#'"
)
"""


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = False) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


def connect(path: str, busy_seconds: float) -> sqlite3.Connection:
    """Open a cache, creating it if it is new. Raises DatabaseError for any other version."""
    db = sqlite3.connect(path, timeout=busy_seconds, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -16000")
        if _is_empty(db):
            db.execute("PRAGMA page_size = 16384")
            with transaction(db, write=True):
                if _is_empty(db):
                    for statement in _TABLES.split(";"):
                        db.execute(statement)
                    set_meta(db, version=_VERSION)
        if get_meta(db).get("version") != _VERSION:
            raise sqlite3.DatabaseError("made by another version")
    except BaseException:
        db.close()
        raise
    return db


def _is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def get_meta(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, value FROM meta"))


def set_meta(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())
