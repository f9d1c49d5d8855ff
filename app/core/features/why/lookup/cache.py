"""The cache of `why`: the code that records mention, and memos of outlines and commits."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from ..... import __version__
from ....index.storage.cache import FAULTS, is_busy, remove_database
from ....index.storage.schema import transaction
from ....sources.comments.outline import Citation, CodeOutline, Symbol, suffix_of
from ....system import files
from ..history import commit_graph
from .working_tree import WorkingTree

_T = TypeVar("_T")

# Raise this with any change to the tables, or to what is made of a file, an entry or a commit.
_FORMAT = 5
_VERSION = int(files.blob_id(f"{_FORMAT} {__version__}".encode())[:7], 16)
_TABLES = """
CREATE TABLE sources (path TEXT PRIMARY KEY, digest);
CREATE TABLE mentions (source, entry, kind, name, written);
CREATE INDEX mentions_by_name ON mentions (name);
CREATE INDEX mentions_by_source ON mentions (source);
CREATE TABLE memos (key TEXT PRIMARY KEY, value)
"""
_OWN_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_FILE = "code.sqlite3"
# Longer than this, it is quicker to work in memory than to wait.
_BUSY_SECONDS = 1.0
_MAX_MEMOS = 50_000


class CodeMention(NamedTuple):
    """A file, folder, symbol or commit that an entry's text mentions."""

    source: str
    """The entry's file."""
    entry: str
    """Its `path#anchor`."""
    kind: str
    name: str
    written: str


def with_cache(folder: str, tree: WorkingTree, work: "Callable[[CodeCache], _T]") -> _T:
    """Run `work` on the cache file. If that is unusable, remove it and work in memory."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        return _run(os.path.join(folder, _FILE), tree, work)
    except FAULTS as fault:
        if not is_busy(fault):
            discard(folder)
        return _run(":memory:", tree, work)


def discard(folder: str) -> None:
    remove_database(os.path.join(folder, _FILE))
    commit_graph.discard(folder)


def _run(path: str, tree: WorkingTree, work: "Callable[[CodeCache], _T]") -> _T:
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    with contextlib.closing(db):
        result = work(cache := CodeCache(db, tree))
        cache.save()
        return result


class CodeCache:
    """The open cache. Only this module knows its tables."""

    def __init__(self, db: sqlite3.Connection, tree: WorkingTree) -> None:
        self.tree, self._db = tree, db
        self._memos: dict[str, str] = {}
        self.unsaved: list[CodeMention] = []
        """Those of records as they once were. They are found like the stored ones."""
        self.update_mentions: Callable[[CodeCache], None] | None = None
        """Run before mentions are first read. It may take seconds, and one entry needs none."""
        db.execute("PRAGMA synchronous = NORMAL")
        if not self._is_usable():
            with transaction(self._db, write=True):
                if not self._is_usable():
                    self._recreate()

    def _is_usable(self) -> bool:
        """False if it has another format, or too many old memos have piled up."""
        if self._db.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
            return False
        return bool(self._db.execute("SELECT count(*) FROM memos").fetchone()[0] < _MAX_MEMOS)

    def _recreate(self) -> None:
        for (table,) in self._db.execute(_OWN_TABLES).fetchall():
            self._db.execute(f'DROP TABLE IF EXISTS "{table}"')
        for statement in _TABLES.split(";"):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {_VERSION}")

    def memo(self, key: str, work: Callable[[], object]) -> Any:
        """Caches a result that depends only on its key. Tuples come back as lists."""
        if key not in self._memos:
            if row := self._db.execute("SELECT value FROM memos WHERE key = ?", (key,)).fetchone():
                return json.loads(row[0])
            self._memos[key] = json.dumps(work())
        return json.loads(self._memos[key])

    def memos(self, keys: Iterable[str]) -> dict[str, Any]:
        """Those of these memos that were saved earlier."""
        sql = "SELECT key, value FROM memos WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(sql, [json.dumps(list(keys))])
        return {key: json.loads(value) for key, value in rows}

    def remember(self, key: str, value: object) -> None:
        self._memos[key] = json.dumps(value)

    def latest(self, key: str, version: str, work: Callable[[], object]) -> Any:
        """A memo of which only one version is kept."""
        stored, value = self.memo(key, lambda: (version, work()))
        if stored != version:
            self._memos[key] = json.dumps((version, value := work()))
        return value

    def save(self) -> None:
        if self._memos:
            with transaction(self._db, write=True):
                self._db.executemany("REPLACE INTO memos VALUES (?, ?)", self._memos.items())
            self._memos = {}

    def outline(self, path: str, data: bytes | None = None) -> CodeOutline:
        """The symbols and citing comments in `data`, or else in the file as it is now."""
        content = self.tree.read(path) if data is None else data
        if not content:
            return CodeOutline([], [])

        def parse() -> CodeOutline:
            from ....sources.comments.parsing import parse

            return parse(content, suffix_of(path))

        key = ascii(("outline", suffix_of(path), files.blob_id(content)))
        symbols, citations = self.memo(key, parse)
        return CodeOutline([Symbol(*one) for one in symbols], [Citation(*one) for one in citations])

    def sources(self) -> dict[str, str]:
        """The digest of each file of entries, as of when its mentions were stored."""
        return dict(self._db.execute("SELECT path, digest FROM sources"))

    def store_mentions(self, digests: Mapping[str, str], found: Iterable[CodeMention]) -> None:
        """Replaces those of these files. An empty digest forgets a file."""
        with transaction(self._db, write=True):
            self._db.executemany("DELETE FROM mentions WHERE source = ?", zip(digests))
            self._db.executemany("REPLACE INTO sources VALUES (?, ?)", digests.items())
            self._db.execute("DELETE FROM sources WHERE digest = ''")
            self._db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", found)

    def naming(self, kind: str, names: Collection[str]) -> list[CodeMention]:
        condition = "name IN (SELECT value FROM json_each(?)) AND kind = ?"
        more = [one for one in self.unsaved if one.kind == kind and one.name in names]
        return self._mentions(condition, json.dumps(list(names)), kind) + more

    def all_named(self, kind: str) -> list[CodeMention]:
        return self._mentions("kind = ?", kind) + [one for one in self.unsaved if one.kind == kind]

    def named_by(self, source: str, entry: str) -> list[CodeMention]:
        more = [one for one in self.unsaved if one.entry == entry]
        return self._mentions("source = ? AND entry = ?", source, entry) + more

    def _mentions(self, condition: str, *values: str) -> list[CodeMention]:
        if update := self.update_mentions:
            self.update_mentions = None
            update(self)
        sql = f"SELECT * FROM mentions WHERE {condition} ORDER BY entry, written"
        return [CodeMention(*row) for row in self._db.execute(sql, values)]
