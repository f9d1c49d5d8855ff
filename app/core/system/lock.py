"""Locks between processes, with a time limit. context/profiles.md says why not filelock."""

import contextlib
import fcntl
import os
import time
from collections.abc import Callable, Iterator

from . import notices
from .errors import BadInput

WAIT_SECONDS = 20.0
SILENT_SECONDS = 1.0
_POLL_SECONDS = 0.02
_MAX_EXTENSIONS = 5


class Busy(BadInput):
    """Another process kept a lock for too long."""


def wait_until(
    attempt: Callable[[], bool],
    place: str,
    seconds: float | None = None,
    holder: Callable[[], object] = lambda: None,
) -> None:
    """Retries `attempt`, or raises Busy. The limit restarts a few times if `holder` changes."""
    if attempt():
        return
    seconds = seconds or WAIT_SECONDS
    started, is_announced = time.monotonic(), False
    for _ in range(1 + _MAX_EXTENSIONS):
        before, deadline = holder(), time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            if attempt():
                return
            if not is_announced and time.monotonic() - started > SILENT_SECONDS:
                notices.tell(f"waiting up to {seconds:g} seconds for the lock on {place}")
                is_announced = True
        if holder() == before:
            break
    raise Busy(
        f"gave up waiting for the lock on {place} after {time.monotonic() - started:.0f} seconds; "
        "let the process that holds it finish, or end it, and try again"
    )


@contextlib.contextmanager
def folder_locked(folder: str) -> Iterator[bool]:
    """One writer at a time. Yields False where the file system cannot lock.

    It is on the folder itself: a lock file would be committed, and an agent's sandbox may not
    allow one anywhere else.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            wait_until(lambda: _take(descriptor), folder, holder=lambda: _touched_at(descriptor))
            is_locked = True
        except OSError:
            is_locked = False
        with contextlib.suppress(OSError):
            os.utime(descriptor)
        yield is_locked
    finally:
        os.close(descriptor)


def _touched_at(descriptor: int) -> int:
    return os.fstat(descriptor).st_mtime_ns


def _take(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_taken(path: str) -> bool:
    """Whether any process has locked this file or folder."""
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(path, os.O_RDONLY))
        return not _take(descriptor, fcntl.LOCK_SH)
    return False


class Lock:
    """An exclusive lock on a file. It is released when its process ends, at the latest."""

    def __init__(self, path: str, guards: str = "", seconds: float | None = None) -> None:
        """`guards` names it in messages, and `seconds` replaces the default time limit."""
        self._path, self._guards, self._seconds = path, guards or path, seconds
        self._descriptor: int | None = None

    def take(self, *, wait: bool = False) -> bool:
        """With `wait` it succeeds, or raises Busy."""
        if wait:
            wait_until(self.take, self._guards, self._seconds)
        elif self._descriptor is None:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            descriptor = os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o666)
            if not _take(descriptor):
                os.close(descriptor)
                return False
            self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    @contextlib.contextmanager
    def held(self, *, wait: bool) -> Iterator[bool]:
        try:
            yield self.take(wait=wait)
        finally:
            self.release()

    @property
    def descriptor(self) -> int:
        """A child that inherits it holds the lock too."""
        assert self._descriptor is not None
        return self._descriptor

    @property
    def is_held(self) -> bool:
        return self._descriptor is not None

    @property
    def is_taken(self) -> bool:
        """Whether any process holds it."""
        return is_taken(self._path)
