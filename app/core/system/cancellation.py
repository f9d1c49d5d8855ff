"""Cancelling, from another thread, the request or program that a thread is waiting for."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_current: ContextVar["Cancellation | None"] = ContextVar("cancellation", default=None)


class Cancelled(Exception):
    """The thread's work was cancelled before it began."""


class Cancellation:
    """A handle with which one thread cancels the work of another."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.callbacks: list[Callable[[], object]] = []

    def attach(self) -> None:
        """Makes `on_cancel` in the calling thread use this handle."""
        _current.set(self)

    def cancel(self) -> None:
        self.is_cancelled = True
        for callback in self.callbacks[:]:
            callback()


@contextlib.contextmanager
def on_cancel(callback: Callable[[], object]) -> Iterator[None]:
    """Calls `callback` if the thread is cancelled during the block."""
    cancellation = _current.get() or Cancellation()
    cancellation.callbacks.append(callback)
    try:
        if cancellation.is_cancelled:
            raise Cancelled
        yield
    finally:
        cancellation.callbacks.remove(callback)
