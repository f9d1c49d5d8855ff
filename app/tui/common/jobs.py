"""Slow work off the UI thread."""

import asyncio
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from textual.dom import DOMNode

from . import errors

_T = TypeVar("_T")
_MAX_WAIT_SECONDS = 0.25

OPENS_A_DIALOG = "dialog"
"""The name for work that ends by opening a dialog. Keys typed meanwhile wait for it."""


class DebouncedWorker(Generic[_T]):
    """Runs one piece of work at a time, and delivers only the result of the newest request.

    A cancelled thread keeps running, so Textual's exclusive workers would pile up behind a slow
    call and could finish out of order.
    """

    def __init__(
        self,
        owner: DOMNode,
        name: str,
        deliver: Callable[[_T], None],
        fail: Callable[[str], None],
        *,
        deliver_all: bool = False,
    ) -> None:
        """With `deliver_all`, work that has started is delivered even if a newer request waits."""
        self._deliver_all = deliver_all
        self._owner, self._name, self._deliver, self._fail = owner, name, deliver, fail
        self._next: tuple[Callable[[], _T], float] | None = None
        self._requested = asyncio.Event()
        self.is_running = False

    def request(self, work: Callable[[], _T], *, after: float = 0.0) -> None:
        """With `after`, the work starts only if no other request comes for that many seconds."""
        self._next = work, after
        self._requested.set()
        if not self.is_running:
            self.is_running = True
            self._owner.run_worker(self._run, group=self._name, exit_on_error=False)  # type: ignore[arg-type]

    def cancel(self) -> None:
        self._next = None
        self._requested.set()

    async def settled(self) -> None:
        """Wait for the work in hand, but never so long that the UI seems stuck."""
        deadline = time.monotonic() + _MAX_WAIT_SECONDS
        while self.is_running and time.monotonic() < deadline:
            await asyncio.sleep(0.002)

    async def _run(self) -> None:
        try:
            while self._next:
                (work, delay), self._next = self._next, None
                self._requested.clear()
                if not delay or not await self._interrupted_within(delay):
                    await self._attempt(work)
        finally:
            self.is_running = False

    async def _interrupted_within(self, seconds: float) -> bool:
        try:
            return await asyncio.wait_for(self._requested.wait(), seconds)
        except TimeoutError:
            return False

    @property
    def _is_awaited(self) -> bool:
        """While the app closes, updates can still start work in a pane that is gone."""
        return self._owner.is_attached and (self._deliver_all or not self._requested.is_set())

    async def _attempt(self, work: Callable[[], _T]) -> None:
        try:
            result = await asyncio.to_thread(work)
            if self._is_awaited:
                self._deliver(result)
        except Exception as error:
            message = errors.describe(error)
            if self._is_awaited:
                self._fail(message)


async def error_of(work: Callable[[], object]) -> str:
    """Runs it off the UI thread. Returns the error's message, or empty if it worked."""
    try:
        await asyncio.to_thread(work)
    except Exception as error:
        return errors.describe(error)
    return ""
