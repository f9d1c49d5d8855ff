"""The loop that switches sessions to their pins. Only the process with the lock acts."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

from ...system.errors import KtwError, Refused
from ...system.lock import Lock
from . import lifecycle, switching
from .controller import ProfileController, ProfileOverview
from .locations import make_runtime_folder
from .policy import TopicStatus, assess

TICK_SECONDS = 1.0
MAX_SWITCHES = 2

_PAUSE_AFTER_FAULT = 10.0
_FOLLOW_SECONDS = 0.2

Spawn = Callable[[Callable[[], None]], None]


def _in_thread(work: Callable[[], None]) -> None:
    # Not a daemon: leaving between a stop and its launch would leave the topic without an agent.
    threading.Thread(target=work, name="ktw-switch", daemon=False).start()


class Orchestrator:
    """Records what sessions do, makes the switches that are due, and has handoffs written."""

    def __init__(
        self, controller: ProfileController, lock: Lock | None = None, spawn: Spawn = _in_thread
    ) -> None:
        self._controller, self._spawn = controller, spawn
        self._lock = lock or controller.locations.orchestrator_lock()
        self._queue: list[str] = []
        self._switching: set[str] = set()
        self._extracting: set[str] = set()
        self._faults: dict[str, tuple[float, str]] = {}
        self._alerted: set[str] = set()
        self._jobs = threading.Condition()

    def tick(self, *, only: str | None = None) -> ProfileOverview:
        """One round. Without the lock it only observes."""
        make_runtime_folder()
        overview = self._controller.overview()
        if not self._lock.take():
            return overview
        now = self._controller.clock()
        self._faults = {n: f for n, f in list(self._faults.items()) if now < f[0]}
        mine = [
            status
            for status in overview.statuses
            if self._may_act_on(status) and only in (None, status.topic.name)
        ]
        if any([self._record(status) for status in mine]):  # noqa: C419
            overview = self._controller.overview()
        self._begin_switches([status for status in mine if self._is_due(status, now)])
        self._extract(mine)
        self._alert(overview)
        faults = [*overview.faults, *(text for _, text in list(self._faults.values()))]
        return overview._replace(faults=faults)

    @property
    def is_acting(self) -> bool:
        return self._lock.is_held

    @property
    def is_working(self) -> bool:
        return bool(self._switching or self._extracting)

    def close(self) -> None:
        """Lets running switches finish, and leaves handoffs to their own processes."""
        self._controller.handoffs.cancelled.set()
        with self._jobs:
            self._jobs.wait_for(lambda: not self.is_working)
        self._lock.release()

    def _may_act_on(self, status: TopicStatus) -> bool:
        topic = status.topic
        owner = topic.session.user if topic.session else topic.operator
        is_free = topic.name not in self._switching and topic.name not in self._faults
        is_held_up = status.is_launching or status.settings.fault
        return is_free and owner in (None, os.getuid()) and not is_held_up

    def _record(self, status: TopicStatus) -> bool:
        """Stores what was observed. Returns whether there was anything to store."""
        controller, seen, name = self._controller, status.seen, status.topic.name
        if seen is None:
            return False
        with self._guarded(name):
            if seen.is_over:
                with controller.locations.lock(name).held(wait=False) as is_held:
                    if is_held:
                        switching.record_exit(controller, name)
                return True
            settings, now = status.settings, controller.clock()
            reported = lifecycle.with_report(status.topic, seen, settings, now)
            if reported == status.topic and not status.is_unsaved:
                return False
            with controller.store.writing() as stored:
                topic = stored.topic(name)
                if topic.session and topic.session.launch == seen.launch:
                    topic = lifecycle.with_report(topic, seen, settings, now)
                    stored.put(assess(topic, seen, settings, stored.mode, now).topic)
        return True

    @staticmethod
    def _is_due(status: TopicStatus, now: float) -> bool:
        topic = status.topic
        return (status.step == "switch" or topic.is_owed_session) and now >= topic.retry_at

    def _begin_switches(self, due: list[TopicStatus]) -> None:
        due.sort(key=lambda status: status.topic.written_at)
        names = [status.topic.name for status in due]
        self._queue = list(dict.fromkeys([*(n for n in self._queue if n in names), *names]))
        while self._queue and len(self._switching) < MAX_SWITCHES:
            name = self._queue.pop(0)
            self._begin(name, self._switching, partial(self._switch, name))

    def _switch(self, name: str) -> None:
        with self._controller.locations.lock(name).held(wait=False) as is_held:
            if is_held:
                switching.switch(self._controller, name)

    def _extract(self, statuses: list[TopicStatus]) -> None:
        """One at a time, for sessions that have ended."""
        owed = (s for s in statuses if s.topic.is_owed_handoff and s.state != "switching")
        is_free = not (self._extracting or any(one.is_extracting for one in statuses))
        if is_free and (status := next(owed, None)):
            name, seconds = status.topic.name, status.settings.user.extraction_limit
            work = partial(self._controller.handoffs.extract, name, seconds)
            self._begin(name, self._extracting, work)

    def _alert(self, overview: ProfileOverview) -> None:
        """Whoever is attached to a session sees neither the workbench nor `watch`."""
        waiting = {
            s.running.launch: s.running for s in overview.statuses if s.needs_you and s.running
        }
        for launch in waiting.keys() - self._alerted:
            self._controller.host.alert_others(waiting[launch])
        self._alerted = set(waiting)

    def _begin(self, name: str, running: set[str], work: Callable[[], object]) -> None:
        def job() -> None:
            try:
                with self._guarded(name):
                    work()
            finally:
                with self._jobs:
                    running.discard(name)
                    self._jobs.notify_all()

        running.add(name)
        self._spawn(job)

    @contextlib.contextmanager
    def _guarded(self, name: str) -> Iterator[None]:
        """An error in one topic is reported, and does not block the others."""
        try:
            yield
        except Exception as error:
            text = str(error) if isinstance(error, KtwError | OSError) else repr(error)
            self._faults[name] = self._controller.clock() + _PAUSE_AFTER_FAULT, f"{name}: {text}"


def wait_for_switch(controller: ProfileController, agreed: TopicStatus) -> None:
    """Waits for a switch that was agreed to, and makes it if no orchestrator is running."""
    name, began = agreed.topic.name, controller.clock()
    with contextlib.closing(Orchestrator(controller)) as orchestrator:
        while True:
            overview = orchestrator.tick(only=name)
            status = overview.status_of(name, controller.clock())
            topic, is_locked = status.topic, controller.locations.lock(name).is_taken
            if not (is_locked or orchestrator.is_working):
                # Only a failure that the profile caused is tried again soon enough to wait for.
                is_pending = topic.is_owed_session or status.step == "switch"
                is_faulty = status.settings.fault or any(
                    fault.startswith(f"{name}: ") for fault in overview.faults
                )
                is_delayed = topic.retry_at > controller.clock() + TICK_SECONDS
                if is_faulty or is_delayed or not is_pending:
                    break
            time.sleep(_FOLLOW_SECONDS)
    status = controller.status(name)
    session, notice = status.topic.session, status.topic.notice
    if not (status.is_live and session and session.target.effect == agreed.resolved.target.effect):
        causes = [notice.text] if notice and notice.at >= began else overview.faults
        cause = "; ".join(causes) or f"it is now {status.state}"
        raise Refused(f"{name} was not switched: {cause}")
