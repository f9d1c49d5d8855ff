"""Ending, from another thread, the request or program that a thread is waiting for."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_current: ContextVar["Cancellation | None"] = ContextVar("cancellation", default=None)


class Cancelled(Exception):
    """Nobody waits for this thread's result any more."""


class Cancellation:
    def __init__(self) -> None:
        self.is_cancelled = False
        self.ends: list[Callable[[], object]] = []

    def attach(self) -> None:
        """To the calling thread."""
        _current.set(self)

    def cancel(self) -> None:
        self.is_cancelled = True
        for end in self.ends[:]:
            end()


@contextlib.contextmanager
def on_cancel(end: Callable[[], object]) -> Iterator[None]:
    cancellation = _current.get() or Cancellation()
    cancellation.ends.append(end)
    try:
        if cancellation.is_cancelled:
            raise Cancelled
        yield
    finally:
        cancellation.ends.remove(end)
