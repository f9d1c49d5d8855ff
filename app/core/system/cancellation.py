"""Ending, from another thread, the request or program that a thread is waiting for."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_current: ContextVar["Cancellation | None"] = ContextVar("leash", default=None)


class Abandoned(Exception):
    """Nobody waits for this thread's result any more."""


class Cancellation:
    def __init__(self) -> None:
        self.is_cut = False
        self.ends: list[Callable[[], object]] = []

    def attach(self) -> None:
        """To the calling thread."""
        _current.set(self)

    def cut(self) -> None:
        self.is_cut = True
        for end in self.ends[:]:
            end()


@contextlib.contextmanager
def ended_by(end: Callable[[], object]) -> Iterator[None]:
    leash = _current.get() or Cancellation()
    leash.ends.append(end)
    try:
        if leash.is_cut:
            raise Abandoned
        yield
    finally:
        leash.ends.remove(end)
