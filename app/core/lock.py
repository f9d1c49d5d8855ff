"""A lock between processes, on a file."""

import contextlib
import fcntl
import os
from collections.abc import Iterator


class Lock:
    """Ends with its process at the latest."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: int | None = None

    def take(self, *, wait: bool = False) -> bool:
        if self._descriptor is None:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            descriptor = os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o666)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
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
        """By anyone."""
        try:
            with open(self._path, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False
