"""Every vector that was ever computed, by the hash of its text (e29c7242). It is only a cache."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from ..errors import BadInput
from . import places

_T = TypeVar("_T")
_KEYS_A_QUERY = 900


class Store:
    def __init__(self) -> None:
        self.model = Path(places.path(places.NAME)).read_text(errors="replace")[:16]
        self.path = places.path(f"vectors-{self.model.encode().hex()[:16]}.sqlite3")

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted = list(keys)

        def read(db: sqlite3.Connection) -> dict[bytes, bytes]:
            found: dict[bytes, bytes] = {}
            for at in range(0, len(wanted), _KEYS_A_QUERY):
                some = wanted[at : at + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                found.update(db.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", some))
            return found

        return self._use(read)

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        insert = "INSERT OR REPLACE INTO vectors VALUES (?, ?)"
        self._use(lambda db: db.executemany(insert, vectors.items()))

    def _use(self, work: Callable[[sqlite3.Connection], _T], *, may_discard: bool = True) -> _T:
        try:
            with contextlib.closing(sqlite3.connect(self.path, timeout=5)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                return work(db)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError) or not may_discard:
                raise BadInput(f"{self.path} cannot be used: {error}") from None
        with contextlib.suppress(FileNotFoundError):
            os.remove(self.path)
        return self._use(work, may_discard=False)
