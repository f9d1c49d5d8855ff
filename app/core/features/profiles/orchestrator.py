"""Keeps every topic's session on its pin. Of all processes, only the lease's holder acts."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

from ...system.errors import KtwError, Refused
from ...system.lock import Lock
from . import lifecycle, switching
from .desk import Overview, ProfileController
from .locations import make_runtime_folder
from .policy import TopicStatus, assess

TICK_SECONDS = 1.0
MAX_RESPAWNS = 2

_PAUSE_AFTER_FAULT = 10.0
_FOLLOW_SECONDS = 0.2

Spawn = Callable[[Callable[[], None]], None]


def _in_thread(work: Callable[[], None]) -> None:
    # Not a daemon: leaving between a stop and its launch would leave the topic without an agent.
    threading.Thread(target=work, name="ktw-switch", daemon=False).start()


class Orchestrator:
    def __init__(self, desk: ProfileController, lease: Lock, spawn: Spawn = _in_thread) -> None:
        self._desk, self._lease, self._spawn = desk, lease, spawn
        self._queue: list[str] = []
        self._respawning: set[str] = set()
        self._extracting: set[str] = set()
        self._faults: dict[str, tuple[float, str]] = {}
        self._jobs = threading.Condition()

    def tick(self, *, only: str | None = None) -> Overview:
        """Without the lease it only looks."""
        make_runtime_folder()
        overview = self._desk.overview()
        if not self._lease.take():
            return overview
        now = self._desk.clock()
        self._faults = {n: f for n, f in list(self._faults.items()) if now < f[0]}
        mine = [
            status
            for status in overview.statuses
            if self._may_act_on(status) and only in (None, status.topic.name)
        ]
        if any([self._record(status) for status in mine]):  # noqa: C419
            overview = self._desk.overview()
        self._respawn([status for status in mine if self._is_due(status, now)])
        self._extract(mine)
        faults = [*overview.faults, *(text for _, text in list(self._faults.values()))]
        return overview._replace(faults=faults)

    @property
    def is_acting(self) -> bool:
        return self._lease.is_held

    @property
    def is_working(self) -> bool:
        return bool(self._respawning or self._extracting)

    def close(self) -> None:
        """Lets the switches in hand finish, without their extractions."""
        self._desk.carryover.hurry.set()
        with self._jobs:
            self._jobs.wait_for(lambda: not self.is_working)
        self._lease.release()

    def _may_act_on(self, status: TopicStatus) -> bool:
        topic = status.topic
        owner = topic.session.user if topic.session else topic.operator
        is_free = topic.name not in self._respawning and topic.name not in self._faults
        is_held_up = status.is_launching or status.settings.fault
        return is_free and owner in (None, os.getuid()) and not is_held_up

    def _record(self, status: TopicStatus) -> bool:
        """Stores what the look has shown, and says whether that was anything."""
        desk, seen, name = self._desk, status.seen, status.topic.name
        if seen is None:
            return False
        with self._guarded(name):
            if seen.is_over:
                with desk.locations.lock(name).held(wait=False) as is_held:
                    if is_held:
                        switching.conclude(desk, name)
                return True
            settings, now = status.settings, desk.clock()
            absorbed = lifecycle.absorbed(status.topic, seen, settings, now)
            if absorbed == status.topic and not status.is_news:
                return False
            with desk.store.writing() as stored:
                topic = stored.topic(name)
                if topic.session and topic.session.launch == seen.launch:
                    topic = lifecycle.absorbed(topic, seen, settings, now)
                    stored.put(assess(topic, seen, settings, stored.mode, now).topic)
        return True

    @staticmethod
    def _is_due(status: TopicStatus, now: float) -> bool:
        topic = status.topic
        return (status.step == "switch" or topic.is_owed_session) and now >= topic.retry_at

    def _respawn(self, due: list[TopicStatus]) -> None:
        due.sort(key=lambda status: status.topic.written_at)
        names = [status.topic.name for status in due]
        self._queue = list(dict.fromkeys([*(n for n in self._queue if n in names), *names]))
        while self._queue and len(self._respawning) < MAX_RESPAWNS:
            name = self._queue.pop(0)
            self._begin(name, self._respawning, partial(self._switch, name))

    def _switch(self, name: str) -> None:
        with self._desk.locations.lock(name).held(wait=False) as is_held:
            if is_held:
                switching.switch(self._desk, name)

    def _extract(self, statuses: list[TopicStatus]) -> None:
        """One at a time, for sessions that have ended."""
        owed = (s for s in statuses if s.topic.is_owed_handoff and s.state != "switching")
        if not self._extracting and (status := next(owed, None)):
            name, seconds = status.topic.name, status.settings.user.extraction_limit
            work = partial(self._desk.carryover.extract, name, seconds)
            self._begin(name, self._extracting, work)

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
        """One topic's trouble is shown, and holds up no other."""
        try:
            yield
        except Exception as error:
            text = str(error) if isinstance(error, KtwError | OSError) else repr(error)
            self._faults[name] = self._desk.clock() + _PAUSE_AFTER_FAULT, f"{name}: {text}"


def see_through(desk: ProfileController, agreed: TopicStatus) -> None:
    """Waits for a switch that was agreed to, and makes it if no orchestrator is running."""
    name, began = agreed.topic.name, desk.clock()
    with contextlib.closing(Orchestrator(desk, desk.locations.lease())) as conductor:
        while True:
            overview = conductor.tick(only=name)
            status = overview.status_of(name, desk.clock())
            topic, is_locked = status.topic, desk.locations.lock(name).is_taken
            if not (is_locked or conductor.is_working):
                # Only a failure that the profile caused is tried again soon enough to wait for.
                is_pending = topic.is_owed_session or status.step == "switch"
                is_faulty = status.settings.fault or any(
                    fault.startswith(f"{name}: ") for fault in overview.faults
                )
                if is_faulty or not is_pending or topic.retry_at > desk.clock() + TICK_SECONDS:
                    break
            time.sleep(_FOLLOW_SECONDS)
    status = desk.status(name)
    session, notice = status.topic.session, status.topic.notice
    if not (status.is_live and session and session.target.effect == agreed.resolved.target.effect):
        told = [notice.text] if notice and notice.at >= began else overview.faults
        raise Refused(f"{name} was not switched: {'; '.join(told) or f'it is now {status.state}'}")
