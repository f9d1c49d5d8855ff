"""The cache file, and recovering when it is corrupt, old, locked or unwritable."""

import contextlib
import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from ...system import notices
from . import schema

_T = TypeVar("_T")
FILE = "index.sqlite3"
_BUSY_SECONDS = 5.0
# Damaged bytes that SQLite does not notice surface as values of the wrong shape.
FAULTS = (sqlite3.Error, OSError, ValueError, TypeError, LookupError)


def is_busy(fault: Exception) -> bool:
    """Whether another process has locked the file, which must then not be deleted."""
    name = str(getattr(fault, "sqlite_errorname", ""))
    return isinstance(fault, TimeoutError) or name.startswith("SQLITE_BUSY")


def remove_database(path: str) -> None:
    for suffix in ("", "-journal"):
        with contextlib.suppress(OSError):
            os.remove(path + suffix)


class Cache:
    """The connection to the file, which is opened anew whenever the file is replaced."""

    def __init__(self, folder: str) -> None:
        """Without a folder it is in memory from the start."""
        self.folder = folder
        self.path = os.path.join(folder, FILE)
        self.memory_reason = "" if folder else "it has no folder"
        """Why the index is held in memory instead, if it is."""
        self._db: sqlite3.Connection | None = None
        self._inode: int | None = None

    def use(self, work: Callable[[sqlite3.Connection, bool], _T]) -> _T:
        """Run `work` on the file; failing that on a new file; failing that in memory.

        Its second argument says that the connection is new, so the index may be empty.
        """
        for may_discard in (True, False):
            if self.memory_reason:
                break
            try:
                return self._run(work)
            except FAULTS as fault:
                is_replaced = self._db is not None and self._inode != self._current_inode()
                self.close()
                if may_discard and is_busy(fault):
                    notices.tell(f"another process holds {self.path}; waiting once more")
                if may_discard and not (is_busy(fault) or is_replaced):
                    self.discard()
                elif not may_discard:
                    self.memory_reason = getattr(fault, "strerror", None) or str(fault)
        return self._run(work)

    def _run(self, work: Callable[[sqlite3.Connection, bool], _T]) -> _T:
        if not self.memory_reason and self._inode != self._current_inode():
            self.close()  # Another process has thrown the file away.
        is_new = self._db is None
        if self._db is None:
            if not self.memory_reason:
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            self._db = schema.connect(
                ":memory:" if self.memory_reason else self.path, _BUSY_SECONDS
            )
            self._inode = self._current_inode()
        return work(self._db, is_new)

    def _current_inode(self) -> int | None:
        return os.stat(self.path).st_ino if os.path.exists(self.path) else None

    def size(self) -> int:
        return 0 if self.memory_reason else os.path.getsize(self.path)

    def discard(self) -> None:
        self.close()
        self.memory_reason = ""
        remove_database(self.path)
        if os.path.isfile(self.path) and not os.access(os.path.dirname(self.path), os.W_OK):
            self.memory_reason = "its folder is read-only"

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None
