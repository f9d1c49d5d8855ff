"""The vectors of all projects, by the hash of their text (e29c7242). It is only a cache."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from ...system.errors import BadInput
from ...system.lock import wait_until
from ..storage.cache import is_busy
from . import locations

_T = TypeVar("_T")
_KEYS_A_QUERY = 900
_DAY = 86_400
_BUSY_SECONDS = 0.2
_KEPT_SECONDS = 180 * _DAY
# A use is noted no more often, so that reading seldom writes.
_NOTED_SECONDS = 7 * _DAY


class VectorStore:
    """The SQLite file of the installed model's vectors."""

    def __init__(self) -> None:
        self.model = Path(locations.path(locations.NAME)).read_text(errors="replace")[:16]
        self.path = locations.path(f"vectors-{self.model.encode().hex()[:16]}.sqlite3")

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted, now = list(keys), time.time()
        sql = "SELECT key, vector, coalesce(at, 0) FROM vectors LEFT JOIN uses USING (key)"

        def read(db: sqlite3.Connection) -> dict[bytes, bytes]:
            rows: list[tuple[bytes, bytes, float]] = []
            for start in range(0, len(wanted), _KEYS_A_QUERY):
                some = wanted[start : start + _KEYS_A_QUERY]
                rows += db.execute(f"{sql} WHERE key IN ({','.join('?' * len(some))})", some)
            if due := [(key, now) for key, _, at in rows if at < now - _NOTED_SECONDS]:
                with contextlib.suppress(sqlite3.OperationalError), db:
                    db.executemany("REPLACE INTO uses VALUES (?, ?)", due)
            return {key: vector for key, vector, _ in rows}

        return self._use(read)

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        insert = "INSERT OR REPLACE INTO vectors VALUES (?, ?)"
        self._use(lambda db: db.executemany(insert, vectors.items()))

    def prune(self) -> None:
        """Forget what no project has asked for in a long time, an earlier model's file included."""
        now = time.time()
        oldest = now - _KEPT_SECONDS

        def forget(db: sqlite3.Connection) -> None:
            db.execute("INSERT OR IGNORE INTO uses SELECT key, ? FROM vectors", (now,))
            unused = "FROM uses WHERE at < ?"
            db.execute(f"DELETE FROM vectors WHERE key IN (SELECT key {unused})", (oldest,))
            db.execute(f"DELETE {unused}", (oldest,))

        self._use(forget)
        for path in Path(locations.folder()).glob("vectors-*.sqlite3"):
            with contextlib.suppress(OSError):
                if str(path) != self.path and path.stat().st_mtime < oldest:
                    path.unlink()

    def _use(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        results: list[_T] = []

        def attempt() -> bool:
            with contextlib.suppress(TimeoutError):
                results.append(self._try(work))
            return bool(results)

        wait_until(attempt, self.path)
        return results[0]

    def _try(self, work: Callable[[sqlite3.Connection], _T], *, may_discard: bool = True) -> _T:
        try:
            with contextlib.closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                db.execute("CREATE TABLE IF NOT EXISTS uses (key PRIMARY KEY, at) WITHOUT ROWID")
                return work(db)
        except sqlite3.DatabaseError as error:
            if is_busy(error):
                raise TimeoutError from None
            if isinstance(error, sqlite3.OperationalError) or not may_discard:
                raise BadInput(f"{self.path} cannot be used: {error}") from None
        with contextlib.suppress(FileNotFoundError):
            os.remove(self.path)
        return self._try(work, may_discard=False)
