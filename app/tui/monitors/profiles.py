"""Runs the orchestrator while the workbench is open, and passes its results to the screen."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from textual.app import App

from ...core.system.errors import KtwError
from ..common import errors

if TYPE_CHECKING:
    from ...core.features.profiles.controller import ProfileController, ProfileOverview
    from ...core.features.profiles.orchestrator import Orchestrator
    from ...core.features.profiles.policy import TopicStatus

# Gives the first search results time to appear.
_SETTLE_SECONDS = 0.3
_TICK_SECONDS, _RESTING_SECONDS = 1.0, 2.5


class ProfileSnapshot(NamedTuple):
    """The state of all topics, as the screen shows it."""

    overview: "ProfileOverview | None" = None
    error: str = ""
    is_acting: bool = False
    is_loaded: bool = False

    @property
    def statuses(self) -> "list[TopicStatus]":
        return self.overview.statuses if self.overview else []

    @property
    def is_at_rest(self) -> bool:
        """No agent runs or is about to, so there is nothing to switch."""
        return self.overview is not None and not any(
            one.is_running or one.is_launching or one.topic.is_owed_session for one in self.statuses
        )

    @property
    def needing_you(self) -> "list[TopicStatus]":
        """The longest waiting first."""
        found = [status for status in self.statuses if status.needs_you]
        return sorted(found, key=lambda status: status.active_at or 0)

    @property
    def unseen(self) -> "list[TopicStatus]":
        return [status for status in self.statuses if status.is_unseen]

    @property
    def asking(self) -> "list[TopicStatus]":
        """The longest waiting first."""
        found = [status for status in self.statuses if status.step == "asking"]
        return sorted(found, key=lambda status: status.topic.written_at)

    @property
    def unsent(self) -> "list[TopicStatus]":
        """The topics whose last conversation is sent to a model only if the user agrees."""
        remembered = self.overview.remembered if self.overview else {}
        never = [framework for framework, answer in remembered.items() if answer.is_never]
        waiting = ((one, one.topic.unsent) for one in self.statuses)
        return [
            s for s, u in waiting if u and u.is_asking and u.conversation.framework not in never
        ]


class ProfileMonitor:
    """Polls the sessions. Until a project uses profiles, it loads none of their code."""

    controller: "ProfileController"
    """Set once the snapshot has an overview."""

    def __init__(self, app: App[None], changed: Callable[[ProfileSnapshot], None]) -> None:
        """`changed` is called on the UI thread, with the snapshot before the change."""
        self.snapshot = ProfileSnapshot()
        self._app, self._changed = app, changed
        self._thread: threading.Thread | None = None
        self._wake, self._stop = threading.Event(), threading.Event()
        self._is_wanted = False
        self._orchestrator: Orchestrator | None = None

    def start(self, root: str) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, args=[root], daemon=True)
            self._thread.start()

    def refresh(self) -> None:
        self._is_wanted = True
        self._wake.set()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()
        if self._thread:
            self._thread.join()

    async def perform(self, work: Callable[[], object]) -> KtwError | None:
        """Runs it off the UI thread, and returns its error."""
        try:
            await asyncio.to_thread(work)
        except Exception as error:
            return error if isinstance(error, KtwError) else KtwError(errors.describe(error))
        finally:
            self.refresh()
        return None

    def _run(self, root: str) -> None:
        self._wake.wait(_SETTLE_SECONDS)
        with contextlib.ExitStack() as stack:
            poll, shown = None, ProfileSnapshot()
            while not self._stop.is_set():
                self._wake.clear()
                try:
                    poll = poll or self._open(root, stack)
                    snapshot = poll()
                except Exception as error:
                    snapshot = ProfileSnapshot(error=errors.describe(error))
                snapshot = snapshot._replace(is_loaded=True)
                if snapshot != shown:
                    self._app.call_later(self._show, shown := snapshot)
                if not self._stop.is_set():
                    self._wake.wait(_RESTING_SECONDS if snapshot.is_at_rest else _TICK_SECONDS)

    def _open(self, root: str, stack: contextlib.ExitStack) -> Callable[[], ProfileSnapshot]:
        from ...core.features.profiles import locations

        locations.make_runtime_folder()
        places = locations.locations_of(root)
        lock = places.orchestrator_lock()
        stack.callback(lock.release)
        may_act = locations.MANAGED_VARIABLE not in os.environ

        def poll() -> ProfileSnapshot:
            if self._orchestrator is None and not (self._is_wanted or places.is_in_use):
                return ProfileSnapshot(is_acting=may_act and lock.take())
            if self._orchestrator is None:
                from ...core.features.profiles.controller import ProfileController
                from ...core.features.profiles.orchestrator import Orchestrator

                self.controller = ProfileController(root)
                self._orchestrator = Orchestrator(self.controller, lock)
                stack.callback(self._orchestrator.close)
            overview = self._orchestrator.tick() if may_act else self.controller.overview()
            return ProfileSnapshot(overview, is_acting=lock.is_held)

        return poll

    def _show(self, snapshot: ProfileSnapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        if not self._stop.is_set():
            self._changed(before)
