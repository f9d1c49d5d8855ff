"""Opening the store. Topics, the mode and the audit log share one file, to change together."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Sequence

from ....project.private import EarlierFolder, name_for
from ....system.lock import Busy, wait_until
from ..locations import FILE
from ..stored_topic import StoredTopic
from . import merge
from .tables import FORMAT, AuditLog, StoreFailed, StoreReader, StoreWriter, create


class StoreBusy(StoreFailed):
    """Another process kept the store locked."""


class ProfileStore:
    """The store. Those in `earlier` folders are read with it, and merged in by the next write."""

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
                    create(copy)
                for contents in pending:
                    merge.merge_into(copy, contents)
                yield StoreReader(copy, faults)

    @contextlib.contextmanager
    def writing(self) -> Iterator[StoreWriter]:
        """Durable once the block has ended. Other writers wait."""
        pending, faults = self._pending()
        with self._transaction(self.path, "BEGIN IMMEDIATE") as db:
            if not self._format(db, self.path):
                create(db)
            for contents in pending:
                merge.merge_into(db, contents)
            yield StoreWriter(db, faults)

    def _pending(self) -> tuple[list[merge.StoreContents], list[str]]:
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
                    if self._format(db, path) and settings.get(setting) != merge.progress_of(db):
                        pending.append(merge.contents_of(db, places[path], setting))
            except StoreBusy:
                raise
            except StoreFailed as error:
                faults.append(str(error))
        return pending, faults

    def topic(self, name: str) -> StoredTopic:
        with self.reading() as stored:
            return stored.topic(name)

    def audit_log(
        self, topic: str | None = None, *, last: int | None = None, after: int = 0
    ) -> AuditLog:
        with self.reading() as stored:
            return AuditLog(stored.audit_size(topic), stored.audit(topic, last=last, after=after))

    @contextlib.contextmanager
    def _transaction(self, path: str, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            if path:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            db = sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)
            with contextlib.closing(db):
                # Not WAL, which cannot be read from a sandbox that may not write beside the file.
                _execute_waiting(db, "PRAGMA synchronous = EXTRA", path)
                _execute_waiting(db, begin, path)
                # A reader gets its lock with its first read.
                _execute_waiting(db, "SELECT count(*) FROM sqlite_master", path)
                yield db
                _execute_waiting(db, "COMMIT", path)
        except Busy as error:
            raise StoreBusy(str(error)) from None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StoreFailed(f"{path or self.path} cannot be used: {cause}") from None

    def _format(self, db: sqlite3.Connection, path: str) -> int:
        found = int(db.execute("PRAGMA user_version").fetchone()[0])
        if found > FORMAT:
            raise StoreFailed(f"{path} was saved by a newer ktw; upgrade ktw")
        return found


def _execute_waiting(db: sqlite3.Connection, statement: str, path: str) -> None:
    """SQLite's own wait says nothing, and ignores Ctrl+C."""

    def attempt() -> bool:
        try:
            db.execute(statement).fetchall()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True

    wait_until(attempt, path, holder=lambda: os.stat(path).st_mtime_ns)
