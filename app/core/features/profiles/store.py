"""Topics, the mode and the audit log in one SQLite file, so that they change together."""

import contextlib
import os
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...project.private import EarlierFolder, name_for
from ...system.clock import now
from ...system.errors import BadInput, Invalid
from ...system.lock import Busy, wait_until
from ...system.text import encodable
from ...system.validation import validate_json
from . import adoption
from .locations import FILE
from .records import MODES, AuditEvent, Mode, Remembered, TopicRecord

FORMAT = 1

_OF_TOPIC = "key IN (?, ?)"
_CONSENT = "consent "
_SCHEMA = (
    "CREATE TABLE topics (key TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE audit (
        number INTEGER PRIMARY KEY, at TEXT NOT NULL, key TEXT NOT NULL, topic TEXT NOT NULL,
        user INTEGER NOT NULL, action TEXT NOT NULL, detail TEXT NOT NULL, refused INTEGER NOT NULL
    )""",
    "CREATE INDEX audit_of_topic ON audit (key, number)",
    *(
        f"CREATE TRIGGER no_{verb} BEFORE {verb} ON audit "
        "BEGIN SELECT RAISE(ABORT, 'the audit log only grows'); END"
        for verb in ("update", "delete")
    ),
    f"PRAGMA user_version = {FORMAT}",
)


class StoreFailed(BadInput):
    pass


class StoreBusy(StoreFailed):
    """Another process kept it locked."""


class Entry(NamedTuple):
    number: int
    at: str
    topic: str
    user: int
    action: str
    detail: str
    refused: bool


class StoreReader:
    def __init__(self, db: sqlite3.Connection, faults: Sequence[str] = ()) -> None:
        self._db, self._faults = db, faults

    @property
    def mode(self) -> Mode:
        row = self._db.execute("SELECT value FROM settings WHERE name = 'mode'").fetchone()
        return next((mode for mode in MODES if (mode,) == row), "dry-run")

    @property
    def remembered(self) -> dict[str, Remembered]:
        """By framework. An answer that cannot be read is asked for again."""
        found = {}
        for name, value in self._db.execute("SELECT name, value FROM settings ORDER BY name"):
            if name.startswith(_CONSENT):
                with contextlib.suppress(Invalid):
                    found[name.removeprefix(_CONSENT)] = validate_json(Remembered, value)
        return found

    def topic(self, name: str) -> TopicRecord:
        """An empty one if nothing is stored."""
        query = f"SELECT key, record FROM topics WHERE {_OF_TOPIC}"
        row = self._db.execute(query, _keys(name)).fetchone()
        return _parsed(*row) if row else TopicRecord(name=name)

    def has(self, name: str) -> bool:
        query = f"SELECT 1 FROM topics WHERE {_OF_TOPIC}"
        return self._db.execute(query, _keys(name)).fetchone() is not None

    def topics(self) -> tuple[list[TopicRecord], list[str]]:
        """Those that can be read, and what is wrong with the others."""
        topics, faults = [], [*self._faults]
        for key, record in self._db.execute("SELECT key, record FROM topics ORDER BY key"):
            try:
                topics.append(_parsed(key, record))
            except StoreFailed as error:
                faults.append(str(error))
        return topics, faults

    def audit(self, topic: str | None = None, *, last: int = -1, after: int = 0) -> list[Entry]:
        """Oldest first."""
        rows = self._db.execute(
            "SELECT number, at, topic, user, action, detail, refused FROM audit "
            f"WHERE number > ? AND {_OF_TOPIC if topic else 1} ORDER BY number DESC LIMIT ?",
            [after, *(_keys(topic) if topic else []), last],
        )
        return [Entry(*row)._replace(refused=bool(row[-1])) for row in rows][::-1]

    def audit_size(self, topic: str | None = None) -> int:
        query = f"SELECT count(*) FROM audit WHERE {_OF_TOPIC if topic else 1}"
        return int(self._db.execute(query, _keys(topic) if topic else []).fetchone()[0])


class StoreWriter(StoreReader):
    def put(self, topic: TopicRecord) -> TopicRecord:
        self._db.execute(
            "REPLACE INTO topics VALUES (?, ?)", [topic.name.casefold(), topic.model_dump_json()]
        )
        for event in topic.events:
            self.log(topic.name, event)
        return topic.having(events=())

    def log(self, topic: str, event: AuditEvent) -> None:
        topic, detail = encodable(topic), encodable(event.detail)
        self._db.execute(
            "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [now(), topic.casefold(), topic, os.getuid(), event.action, detail, event.is_refusal],
        )

    def remember(self, framework: str, answer: Remembered | None) -> None:
        if answer == self.remembered.get(framework):
            return
        self.log(
            "", AuditEvent("consent", f"{framework} conversations are {answer or 'asked about'}")
        )
        self._db.execute("DELETE FROM settings WHERE name = ?", [_CONSENT + framework])
        if answer:
            row = [_CONSENT + framework, answer.model_dump_json()]
            self._db.execute("INSERT INTO settings VALUES (?, ?)", row)

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.log("", AuditEvent("mode", f"{self.mode} → {mode}"))
            self._db.execute("REPLACE INTO settings VALUES ('mode', ?)", [mode])


class ProfileStore:
    """What `earlier` folders hold is shown with the rest, and copied in by the next write."""

    def __init__(self, path: str, earlier: Sequence[EarlierFolder] = ()) -> None:
        self.path, self._earlier = path, earlier

    @contextlib.contextmanager
    def reading(self) -> Iterator[StoreReader]:
        pending, faults = self._pending()
        with self._transaction(self.path if os.path.exists(self.path) else "", "BEGIN") as db:
            if (exists := self._format(db, self.path)) and not pending:
                yield StoreReader(db, faults)
                return
            with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                if exists:
                    db.backup(copy)
                else:
                    _create(copy)
                for contents in pending:
                    adoption.adopt(copy, contents)
                yield StoreReader(copy, faults)

    @contextlib.contextmanager
    def writing(self) -> Iterator[StoreWriter]:
        """Durable once the block has ended. Other writers wait."""
        pending, faults = self._pending()
        with self._transaction(self.path, "BEGIN IMMEDIATE") as db:
            if not self._format(db, self.path):
                _create(db)
            for contents in pending:
                adoption.adopt(db, contents)
            yield StoreWriter(db, faults)

    def _pending(self) -> tuple[list[adoption.StoreContents], list[str]]:
        """The earlier stores that hold something new, and why any cannot be read."""
        places = {os.path.join(one.folder, FILE): one.home for one in self._earlier}
        pending, faults, settings = [], [], {}
        if (paths := list(filter(os.path.exists, places))) and os.path.exists(self.path):
            with self._transaction(self.path, "BEGIN") as db:
                if self._format(db, self.path):
                    settings = dict(db.execute("SELECT name, value FROM settings"))
        for path in paths:
            setting = f"adopted {name_for(path)}"
            try:
                with self._transaction(path, "BEGIN") as db:
                    if self._format(db, path) and settings.get(setting) != adoption.progress_of(db):
                        pending.append(adoption.contents_of(db, places[path], setting))
            except StoreBusy:
                raise
            except StoreFailed as error:
                faults.append(str(error))
        return pending, faults

    def topic(self, name: str) -> TopicRecord:
        with self.reading() as stored:
            return stored.topic(name)

    @contextlib.contextmanager
    def _transaction(self, path: str, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            if path:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            db = sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)
            with contextlib.closing(db):
                # Not WAL, which cannot be read from a sandbox that may not write beside the file.
                _patiently(db, "PRAGMA synchronous = EXTRA", path)
                _patiently(db, begin, path)
                # A reader gets its lock with its first read.
                _patiently(db, "SELECT count(*) FROM sqlite_master", path)
                yield db
                _patiently(db, "COMMIT", path)
        except Busy as error:
            raise StoreBusy(str(error)) from None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StoreFailed(f"{path or self.path} cannot be used: {cause}") from None

    def _format(self, db: sqlite3.Connection, path: str) -> int:
        found = int(db.execute("PRAGMA user_version").fetchone()[0])
        if found > FORMAT:
            raise StoreFailed(f"{path} was saved by a newer ktw; upgrade")
        return found


def _patiently(db: sqlite3.Connection, statement: str, path: str) -> None:
    """SQLite's own wait is silent, and deaf to Ctrl+C."""

    def attempt() -> bool:
        try:
            db.execute(statement).fetchall()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True

    wait_until(attempt, path, holder=lambda: os.stat(path).st_mtime_ns)


def _keys(name: str) -> list[str]:
    """A key keeps its accents encoded as they were first given."""
    return [unicodedata.normalize(form, name).casefold() for form in ("NFC", "NFD")]


def _create(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        db.execute(statement)


@lru_cache(maxsize=2_000)
def _parsed(key: str, record: str) -> TopicRecord:
    try:
        return validate_json(TopicRecord, record)
    except Invalid as error:
        raise StoreFailed(
            f"the record of {key} is damaged, so its session counts as protected: {error}"
        ) from None
