"""The code cache: which files hold which words, and what the entries name.

Words are cheap to collect, so only the few files that hold a wanted name are ever parsed.
"""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from ... import __version__
from ..index.cache import FAULTS, is_busy, remove_database
from ..index.schema import transaction
from ..repo import files
from ..sources.comments.outline import Citation, Outline, Symbol, suffix_of
from ..sources.file_source import is_settled
from .tree import Tree

_T = TypeVar("_T")

# Raise this with any change to the tables, or to what is made of a file, an entry or a commit.
_FORMAT = 1
_TABLES = """
CREATE TABLE files (file INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, stamp, digest);
CREATE VIRTUAL TABLE words USING fts5 (
    text, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_'"
);
CREATE TABLE sources (path TEXT PRIMARY KEY, digest);
CREATE TABLE mentions (source, entry, kind, name, written);
CREATE INDEX mentions_by_name ON mentions (name);
CREATE INDEX mentions_by_source ON mentions (source);
CREATE TABLE memos (key TEXT PRIMARY KEY, value)
"""
_FILE = "code.sqlite3"
_BUSY_SECONDS = 10.0
_SPARE_ROWS = 5_000
_WORD_BYTES = bytes(c if c == 95 or bytes([c]).isalnum() else 32 for c in range(256))


class Named(NamedTuple):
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
        self._digests: dict[str, str] | None = None
        self._memos: dict[str, str] = {}
        db.execute("PRAGMA synchronous = NORMAL")
        if not self._is_usable():
            with transaction(db, write=True):
                if not self._is_usable():
                    self._start_afresh()

    def _is_usable(self) -> bool:
        """The words of replaced files and old memos pile up, until it pays to start again."""
        if self._db.execute("PRAGMA user_version").fetchone()[0] != _version():
            return False
        sql = "SELECT max(coalesce(max(file), 0), (SELECT count(*) FROM memos)) FROM files"
        return bool(self._db.execute(sql).fetchone()[0] < 4 * len(self.tree.stamps) + _SPARE_ROWS)

    def _start_afresh(self) -> None:
        for table in ("files", "words", "sources", "mentions", "memos"):
            self._db.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in _TABLES.split(";"):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {_version()}")

    def memo(self, key: str, work: Callable[[], object]) -> Any:
        """For what follows from its key alone. Tuples come back as lists."""
        row = self._db.execute("SELECT value FROM memos WHERE key = ?", (key,)).fetchone()
        if not row and key not in self._memos:
            self._memos[key] = json.dumps(work())
        return json.loads(row[0] if row else self._memos[key])

    def save(self) -> None:
        if self._memos:
            with transaction(self._db, write=True):
                self._db.executemany("REPLACE INTO memos VALUES (?, ?)", self._memos.items())

    def outline(self, path: str, data: bytes) -> Outline:
        def parse() -> Outline:
            from ..sources.comments.parsing import parse

            return parse(data, suffix_of(path))

        return _outline(self.memo(_outline_key(path, files.blob_id(data)), parse))

    def current_outline(self, path: str) -> Outline:
        """Of a file that `holding` gave."""
        key = _outline_key(path, self._fresh_digests().get(path, ""))
        if row := self._db.execute("SELECT value FROM memos WHERE key = ?", (key,)).fetchone():
            return _outline(json.loads(row[0]))
        try:
            return self.outline(path, self.tree.read(path).data)
        except files.Unreadable:
            return Outline([], [])

    def holding(self, text: str) -> list[str]:
        """The files that may hold the text: they have each of its ASCII words, in some case."""
        digests = self._fresh_digests()
        if not (words := _words(text.encode(errors="replace")).split()):
            return sorted(digests)
        rows = self._db.execute(
            "SELECT path FROM files WHERE file IN (SELECT rowid FROM words(?)) ORDER BY path",
            (" ".join(f'"{word}"' for word in words),),
        )
        return [path for (path,) in rows if path in digests]

    def _fresh_digests(self) -> dict[str, str]:
        if self._digests is None:
            stamps = self.tree.stamps
            if dict(self._db.execute("SELECT path, stamp FROM files")) != stamps:
                with transaction(self._db, write=True):
                    stored = dict(self._db.execute("SELECT path, stamp FROM files"))
                    gone = [(path,) for path in stored.keys() - stamps.keys()]
                    self._db.executemany("DELETE FROM files WHERE path = ?", gone)
                    for path in (path for path in stamps if stored.get(path) != stamps[path]):
                        self._add_file(path, stamps[path])
            self._digests = dict(self._db.execute("SELECT path, digest FROM files"))
        return self._digests

    def _add_file(self, path: str, stamp: str) -> None:
        try:
            data, changed_at = self.tree.read(path)
        except files.Unreadable:
            data, changed_at = b"", 0.0
        digest = files.blob_id(data)
        if not is_settled(changed_at, self.tree.taken_at):
            stamp = digest
        same = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
        if not self._db.execute(same, (stamp, path, digest)).rowcount:
            new = "REPLACE INTO files VALUES (NULL, ?, ?, ?)"
            row = self._db.execute(new, (path, stamp, digest)).lastrowid
            self._db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, _words(data)))

    def sources(self) -> dict[str, str]:
        """The digest of each file of entries, as of when its mentions were stored."""
        return dict(self._db.execute("SELECT path, digest FROM sources"))

    def store_mentions(self, digests: Mapping[str, str], found: Iterable[Named]) -> None:
        """Replaces those of these files. An empty digest forgets a file."""
        with transaction(self._db, write=True):
            self._db.executemany("DELETE FROM mentions WHERE source = ?", zip(digests))
            self._db.executemany("REPLACE INTO sources VALUES (?, ?)", digests.items())
            self._db.execute("DELETE FROM sources WHERE digest = ''")
            self._db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", found)

    def naming(self, kind: str, names: Collection[str]) -> list[Named]:
        rows = self._db.execute(
            "SELECT * FROM mentions WHERE name IN (SELECT value FROM json_each(?)) AND kind = ?"
            " ORDER BY entry, written",
            (json.dumps(list(names)), kind),
        )
        return [Named(*row) for row in rows]

    def named_by(self, source: str, entry: str) -> list[Named]:
        sql = "SELECT * FROM mentions WHERE source = ? AND entry = ? ORDER BY written"
        return [Named(*row) for row in self._db.execute(sql, (source, entry))]


def _version() -> int:
    return int(files.blob_id(f"{_FORMAT} {__version__}".encode())[:7], 16)


def _words(data: bytes) -> str:
    return data.translate(_WORD_BYTES).decode()


def _outline_key(path: str, digest: str) -> str:
    return ascii(("outline", suffix_of(path), digest))


def _outline(stored: Any) -> Outline:
    return Outline([Symbol(*one) for one in stored[0]], [Citation(*one) for one in stored[1]])
