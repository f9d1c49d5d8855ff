"""The tables of the search cache, and the basic ways to open and read it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import Stemmer

from .... import __version__
from ...sources.table import SOURCES
from ...system.tokens import words

# Raise this with any change to the tables, the tokeniser or what a source reads.
_FORMAT = 21
# Postings are deleted by giving their terms again, so the stemmer must be the same too.
_VERSION = f"{_FORMAT} {__version__} {Stemmer.version()} {SOURCES}"

CLAIMS = f"(facts LIKE '%contradicted%' OR facts GLOB '*{'[0-9a-f]' * 7}*')"
"""Fields that may make a record stale. They are asked for after every change."""

_TABLES = f"""
CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE units (
    unit INTEGER PRIMARY KEY,
    key TEXT NOT NULL, reader TEXT NOT NULL, member TEXT NOT NULL, topic TEXT NOT NULL,
    is_included INTEGER NOT NULL, may_be_note INTEGER NOT NULL,
    stamp TEXT NOT NULL, digest TEXT NOT NULL,
    read_as TEXT NOT NULL, left_out TEXT NOT NULL, title TEXT NOT NULL, checksum INTEGER NOT NULL
);
CREATE INDEX units_by_key ON units (key);
CREATE INDEX units_by_reader ON units (read_as, checksum);
CREATE TABLE listing (settings TEXT NOT NULL, stamps TEXT NOT NULL);
CREATE TABLE problems (unit INTEGER NOT NULL, line INTEGER NOT NULL, message TEXT NOT NULL);
CREATE TABLE entries (
    entry INTEGER PRIMARY KEY, unit INTEGER NOT NULL, kind TEXT NOT NULL,
    is_reason INTEGER NOT NULL, id TEXT NOT NULL, short_id TEXT NOT NULL,
    uuid TEXT, ref TEXT NOT NULL, alias TEXT,
    title TEXT NOT NULL, types TEXT NOT NULL, status TEXT NOT NULL, evidence TEXT NOT NULL,
    member TEXT NOT NULL, topic TEXT NOT NULL,
    path TEXT NOT NULL, line INTEGER NOT NULL, end_line INTEGER NOT NULL,
    covers_first INTEGER NOT NULL, covers_last INTEGER NOT NULL,
    author TEXT NOT NULL, email TEXT NOT NULL, date TEXT NOT NULL, time INTEGER NOT NULL,
    words INTEGER NOT NULL, causes INTEGER NOT NULL, text_hash INTEGER NOT NULL,
    clashes INTEGER NOT NULL, overruled INTEGER NOT NULL, own_status TEXT NOT NULL
);
CREATE INDEX entries_by_unit ON entries (unit);
CREATE INDEX entries_by_kind ON entries (kind, is_reason, time);
CREATE INDEX entries_by_short_id ON entries (short_id);
CREATE INDEX entries_by_uuid ON entries (uuid) WHERE uuid IS NOT NULL;
CREATE INDEX entries_by_ref ON entries (ref);
CREATE INDEX entries_by_alias ON entries (alias) WHERE alias IS NOT NULL;
CREATE INDEX entries_by_place ON entries (path, line);
CREATE INDEX entries_that_clash ON entries (clashes) WHERE clashes;
CREATE INDEX entries_overruled ON entries (overruled) WHERE overruled;
CREATE TABLE texts (
    entry INTEGER PRIMARY KEY, metadata_lines TEXT NOT NULL, facts TEXT NOT NULL,
    topic_terms TEXT NOT NULL, text TEXT NOT NULL, files TEXT NOT NULL
);
CREATE TABLE refs (
    entry INTEGER NOT NULL, kind TEXT NOT NULL, written TEXT NOT NULL,
    target TEXT NOT NULL, url TEXT NOT NULL, backwards INTEGER NOT NULL,
    may_be_unindexed INTEGER NOT NULL, status TEXT NOT NULL
);
CREATE INDEX texts_with_claims ON texts (entry) WHERE {CLAIMS};
CREATE INDEX refs_by_entry ON refs (entry);
CREATE TABLE links (
    source TEXT NOT NULL, target TEXT NOT NULL, kind TEXT NOT NULL,
    state TEXT NOT NULL, written TEXT NOT NULL
);
CREATE INDEX links_by_source ON links (source);
CREATE INDEX links_by_target ON links (target);
CREATE TABLE handoffs (unit INTEGER PRIMARY KEY, created_at, digest, predecessor, links);
CREATE TABLE reviews (
    unit INTEGER PRIMARY KEY, handoff, verdict, note, reviewer, created_at, digest
);
CREATE INDEX reviews_by_handoff ON reviews (handoff);
CREATE TABLE dead_ends (unit INTEGER NOT NULL, number, key, terms, approach, reason);
CREATE INDEX dead_ends_by_unit ON dead_ends (unit);
CREATE INDEX dead_ends_by_key ON dead_ends (key);
CREATE TABLE retractions (
    unit INTEGER PRIMARY KEY, key, handoff, number, approach, reason, author, created_at
);
-- A retraction finds its dead end by its words, since a Markdown handoff may be edited. It also
-- covers the copies, with the same reason, in the topic's other handoffs.
CREATE VIEW retracted AS
SELECT copy.unit, holder.id AS handoff, copy.number, copy.approach, r.reason, r.author, r.created_at
FROM retractions r CROSS JOIN entries named ON named.uuid = r.handoff OR named.ref = r.handoff
CROSS JOIN dead_ends own ON own.unit = named.unit
    AND iif(r.key = '' OR instr(r.approach, '[masked]'), own.number = r.number, own.key = r.key)
CROSS JOIN dead_ends copy ON copy.key = own.key AND copy.reason = own.reason
CROSS JOIN entries holder ON holder.unit = copy.unit AND lower(holder.topic) = lower(named.topic);
CREATE VIEW live_dead_ends AS SELECT * FROM dead_ends
WHERE unit || ' ' || number NOT IN (SELECT unit || ' ' || number FROM retracted);
CREATE TABLE stale (id TEXT PRIMARY KEY, reasons TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE words (word TEXT PRIMARY KEY, term TEXT NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE postings USING fts5 (
    title, topic, prose, opening, content = '', tokenize = "ascii tokenchars '+#'"
);
-- Write a transaction's postings at its end, and not after every megabyte.
INSERT INTO postings (postings, rank) VALUES ('hashsize', 16000000);
-- Its title is empty, and lets it take any query that postings does.
CREATE VIRTUAL TABLE field_postings USING fts5 (
    title, terms, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#'"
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
        db.create_function("fold", 1, _fold, deterministic=True)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -16000")
        if _is_empty(db):
            db.execute("PRAGMA page_size = 16384")
            with transaction(db, write=True):
                if _is_empty(db):
                    for statement in _TABLES.split(";"):
                        db.execute(statement)
                    set_meta(db, version=_VERSION)
        if not is_current(db):
            raise sqlite3.DatabaseError("made by another version")
    except BaseException:
        db.close()
        raise
    return db


def _fold(text: str) -> str:
    """SQLite's own LIKE knows the letter case of ASCII alone."""
    return " ".join(words(text)) or text


def is_current(db: sqlite3.Connection) -> bool:
    return get_meta(db).get("version") == _VERSION


def _is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def get_meta(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, value FROM meta"))


def set_meta(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


def columns(
    db: sqlite3.Connection, names: Sequence[str], query: str, values: Sequence[object] = ()
) -> list[list[Any]]:
    """A query's result by column, fetched in one step.

    Python's sqlite3 gives up the interpreter lock for every row, and then waits behind a painting
    UI thread to get it back. The LIMIT keeps SQLite from merging the two queries.
    """
    arrays = ", ".join(f"json_group_array({name})" for name in names)
    row = db.execute(f"SELECT {arrays} FROM ({query} LIMIT -1)", values).fetchone()
    return [json.loads(array) for array in row]
