"""The code cache: what the records name, and memos of outlines and commits."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from .... import __version__
from ...index.storage.cache import FAULTS, is_busy, remove_database
from ...index.storage.schema import transaction
from ...sources.comments.outline import Citation, CodeOutline, Symbol, suffix_of
from ...system import files
from . import commit_graph
from .tree import Tree

_T = TypeVar("_T")

# Raise this with any change to the tables, or to what is made of a file, an entry or a commit.
_FORMAT = 3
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
    source: str
    entry: str
    """Its `path#anchor`."""
    kind: str
    name: str
    written: str


def with_index(folder: str, tree: Tree, work: "Callable[[CodeIndex], _T]") -> _T:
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


def _run(path: str, tree: Tree, work: "Callable[[CodeIndex], _T]") -> _T:
    with contextlib.closing(
        sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    ) as db:
        index = CodeIndex(db, tree)
        result = work(index)
        index.save()
        return result


class CodeIndex:
    def __init__(self, db: sqlite3.Connection, tree: Tree) -> None:
        self.tree = tree
        self._db = db
        self._memos: dict[str, str] = {}
        db.execute("PRAGMA synchronous = NORMAL")
        if not self._is_usable():
            with transaction(db, write=True):
                if not self._is_usable():
                    self._start_afresh()

    def _is_usable(self) -> bool:
        """Old memos pile up, until it pays to start again."""
        if self._db.execute("PRAGMA user_version").fetchone()[0] != _version():
            return False
        return bool(self._db.execute("SELECT count(*) FROM memos").fetchone()[0] < _MAX_MEMOS)

    def _start_afresh(self) -> None:
        for (table,) in self._db.execute(_OWN_TABLES).fetchall():
            self._db.execute(f'DROP TABLE IF EXISTS "{table}"')
        for statement in _TABLES.split(";"):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {_version()}")

    def memo(self, key: str, work: Callable[[], object]) -> Any:
        """For what follows from its key alone. Tuples come back as lists."""
        if key not in self._memos:
            if row := self._db.execute("SELECT value FROM memos WHERE key = ?", (key,)).fetchone():
                return json.loads(row[0])
            self._memos[key] = json.dumps(work())
        return json.loads(self._memos[key])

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

    def outline(self, path: str, data: bytes) -> CodeOutline:
        def parse() -> CodeOutline:
            from ...sources.comments.parsing import parse

            return parse(data, suffix_of(path))

        return _outline(self.memo(_outline_key(path, files.blob_id(data)), parse))

    def current_outline(self, path: str) -> CodeOutline:
        try:
            return self.outline(path, self.tree.read(path).data)
        except files.Unreadable:
            return CodeOutline([], [])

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
        rows = self._db.execute(
            "SELECT * FROM mentions WHERE name IN (SELECT value FROM json_each(?)) AND kind = ?"
            " ORDER BY entry, written",
            (json.dumps(list(names)), kind),
        )
        return [CodeMention(*row) for row in rows]

    def all_named(self, kind: str) -> list[CodeMention]:
        sql = "SELECT * FROM mentions WHERE kind = ? ORDER BY entry, written"
        return [CodeMention(*row) for row in self._db.execute(sql, (kind,))]

    def named_by(self, source: str, entry: str) -> list[CodeMention]:
        sql = "SELECT * FROM mentions WHERE source = ? AND entry = ? ORDER BY written"
        return [CodeMention(*row) for row in self._db.execute(sql, (source, entry))]


def _version() -> int:
    return int(files.blob_id(f"{_FORMAT} {__version__}".encode())[:7], 16)


def _outline_key(path: str, digest: str) -> str:
    return ascii(("outline", suffix_of(path), digest))


def _outline(stored: Any) -> CodeOutline:
    return CodeOutline([Symbol(*one) for one in stored[0]], [Citation(*one) for one in stored[1]])
