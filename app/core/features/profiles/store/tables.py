"""Reading and writing the store's tables, inside a transaction."""

import contextlib
import os
import sqlite3
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ....system.clock import now
from ....system.errors import BadInput, Invalid
from ....system.text import encodable
from ....system.validation import validate_json
from ..stored_topic import MODES, AuditEvent, Mode, SavedConsent, StoredTopic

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
    """The store cannot be read or written."""


class AuditEntry(NamedTuple):
    """One line of the audit log."""

    number: int
    at: str
    topic: str
    user: int
    action: str
    detail: str
    refused: bool

    @property
    def label(self) -> str:
        return self.action + " refused" * self.refused


class AuditLog(NamedTuple):
    """Some entries of the audit log, oldest first, and how many there are in all."""

    total: int
    audit: list[AuditEntry]


class StoreReader:
    """Reads the store, within one transaction."""

    def __init__(self, db: sqlite3.Connection, faults: Sequence[str] = ()) -> None:
        self._db, self._faults = db, faults

    @property
    def mode(self) -> Mode:
        row = self._db.execute("SELECT value FROM settings WHERE name = 'mode'").fetchone()
        return next((mode for mode in MODES if (mode,) == row), "dry-run")

    @property
    def remembered(self) -> dict[str, SavedConsent]:
        """By agent. An answer that cannot be read is asked for again."""
        found = {}
        for name, value in self._db.execute("SELECT name, value FROM settings ORDER BY name"):
            if name.startswith(_CONSENT):
                with contextlib.suppress(Invalid):
                    found[name.removeprefix(_CONSENT)] = validate_json(SavedConsent, value)
        return found

    def topic(self, name: str) -> StoredTopic:
        """An empty one if nothing is stored."""
        query = f"SELECT key, record FROM topics WHERE {_OF_TOPIC}"
        row = self._db.execute(query, _keys(name)).fetchone()
        return _parsed(*row) if row else StoredTopic(name=name)

    def has(self, name: str) -> bool:
        query = f"SELECT 1 FROM topics WHERE {_OF_TOPIC}"
        return self._db.execute(query, _keys(name)).fetchone() is not None

    def topics(self) -> tuple[list[StoredTopic], list[str]]:
        """Those that can be read, and what is wrong with the others."""
        topics, faults = [], [*self._faults]
        for key, record in self._db.execute("SELECT key, record FROM topics ORDER BY key"):
            try:
                topics.append(_parsed(key, record))
            except StoreFailed as error:
                faults.append(str(error))
        return topics, faults

    def audit(
        self, topic: str | None = None, *, last: int | None = None, after: int = 0
    ) -> list[AuditEntry]:
        """Oldest first."""
        rows = self._db.execute(
            "SELECT number, at, topic, user, action, detail, refused FROM audit "
            f"WHERE number > ? AND {_OF_TOPIC if topic else 1} ORDER BY number DESC LIMIT ?",
            [after, *(_keys(topic) if topic else []), -1 if last is None else last],
        )
        return [AuditEntry(*row)._replace(refused=bool(row[-1])) for row in rows][::-1]

    def audit_size(self, topic: str | None = None) -> int:
        query = f"SELECT count(*) FROM audit WHERE {_OF_TOPIC if topic else 1}"
        return int(self._db.execute(query, _keys(topic) if topic else []).fetchone()[0])


class StoreWriter(StoreReader):
    """Reads and writes the store, within one transaction."""

    def put(self, topic: StoredTopic) -> StoredTopic:
        self._db.execute(
            "REPLACE INTO topics VALUES (?, ?)", [topic.name.casefold(), topic.model_dump_json()]
        )
        for event in topic.events:
            self.log(topic.name, event)
        return topic.replace(events=())

    def forget(self, topic: StoredTopic) -> None:
        self._db.execute(f"DELETE FROM topics WHERE {_OF_TOPIC}", _keys(topic.name))
        self.log(topic.name, AuditEvent("remove", f"its pin was {topic.pin.text}"))

    def log(self, topic: str, event: AuditEvent) -> None:
        topic, detail = encodable(topic), encodable(event.detail)
        self._db.execute(
            "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [now(), topic.casefold(), topic, os.getuid(), event.action, detail, event.is_refusal],
        )

    def remember(self, framework: str, answer: SavedConsent | None) -> None:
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


def _keys(name: str) -> list[str]:
    """A key keeps its accents encoded as they were first given."""
    return [unicodedata.normalize(form, name).casefold() for form in ("NFC", "NFD")]


def create(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        db.execute(statement)


@lru_cache(maxsize=2_000)
def _parsed(key: str, record: str) -> StoredTopic:
    try:
        return validate_json(StoredTopic, record)
    except Invalid as error:
        raise StoreFailed(
            f"the stored data of {key} is damaged, so its session counts as protected: {error}"
        ) from None
