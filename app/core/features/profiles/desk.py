"""Everything that work on a project's profiles needs, and the readout of its topics."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ...agents.reports import Observation
from ...model.labels import folded
from ...project import data_roots
from ...project.project import load_project
from ...system.errors import KtwError
from ...system.text import encodable, shorten
from . import inbox, lifecycle
from .carryover import Carryover
from .host import Host
from .inbox import Letter
from .locations import locations_of
from .policy import TopicStatus, assess
from .records import AuditEvent, Mode, Remembered, TopicRecord
from .settings import ProfileSettings, load_settings
from .store import ProfileStore, StoreBusy, StoreFailed

_MAX_DETAIL = 1_000


class Overview(NamedTuple):
    mode: Mode
    statuses: list[TopicStatus]
    faults: list[str]
    settings: ProfileSettings
    remembered: dict[str, Remembered]

    def status_of(self, name: str, now: float) -> TopicStatus:
        """A topic that has no record yet gets the defaults."""
        listed = (s for s in self.statuses if folded(s.topic.name) == folded(name))
        return next(listed, None) or assess(
            TopicRecord(name=name), None, self.settings, self.mode, now
        )


class ProfileController:
    def __init__(self, root: str) -> None:
        self.root = root
        self.locations = locations_of(root)
        self.store = ProfileStore(self.locations.database, self.locations.earlier)
        self.host = Host(self.locations)
        self.carryover = Carryover(root, self.store, self.locations)
        self.clock: Callable[[], float] = time.time

    def topic_meant(self, name: str, folder: str) -> str:
        """In a member's folder, a topic still answers to the name that it had there."""
        if (full := data_roots.full_name(load_project(self.root), folder, name)) == name:
            return name
        with self.store.reading() as stored:
            return full if stored.has(full) and not stored.has(name) else name

    def settings(self, topic: TopicRecord) -> ProfileSettings:
        return load_settings(self.checkout(topic))

    def checkout(self, topic: TopicRecord) -> str:
        """A session keeps to the worktree that it was started in, and to the config there."""
        is_placed = topic.session or topic.is_owed_session
        return self.carryover.workplace(topic) if is_placed else self.root

    @property
    def is_orchestrated(self) -> bool:
        return self.locations.lease().is_taken

    def overview(self) -> Overview:
        self.collect()
        settings_in = cache(load_settings)
        with self.store.reading() as stored:
            mode, (topics, faults) = stored.mode, stored.topics()
            remembered = stored.remembered
        seen = self.host.survey([topic.session for topic in topics if topic.session])
        statuses = [
            self._status(
                topic,
                seen[topic.session.launch] if topic.session else None,
                settings_in(self.checkout(topic)),
                mode,
            )
            for topic in topics
        ]
        here = settings_in(self.root)
        unread = {one.fault for one in (here, *(s.settings for s in statuses)) if one.fault}
        return Overview(mode, statuses, [*sorted(unread), *faults], here, remembered)

    def status(self, name: str) -> TopicStatus:
        self.collect()
        with self.store.reading() as stored:
            topic, mode = stored.topic(name), stored.mode
        seen = self.host.look_at(topic.session) if topic.session else None
        return self._status(topic, seen, self.settings(topic), mode)

    def _status(
        self, topic: TopicRecord, seen: Observation | None, settings: ProfileSettings, mode: Mode
    ) -> TopicStatus:
        """An end that no orchestrator has recorded yet is shown all the same."""
        now = self.clock()
        is_over = seen is not None and seen.is_over
        is_launching = is_over and self.locations.lock(topic.name).is_taken
        if seen and is_over and not is_launching:
            ending = lifecycle.concluded(topic, seen, settings, now).ending
            topic = topic.having(ending=ending)
        return assess(topic, seen, settings, mode, now)._replace(is_launching=is_launching)

    def reassess(self, topic: TopicRecord, mode: Mode) -> TopicStatus:
        """From a fresh look at the session, for a decision that is acted on at once."""
        settings, now = self.settings(topic), self.clock()
        seen = self.host.look_at(topic.session) if topic.session else None
        topic = lifecycle.absorbed(topic, seen, settings, now) if seen else topic
        return assess(topic, seen, settings, mode, now)

    def collect(self) -> None:
        # A reader in a sandbox can still read.
        with contextlib.suppress(StoreFailed, OSError):
            inbox.collect(self.locations, self.store)

    def send(self, letter: Letter) -> None:
        try:
            with self.store.writing() as stored:
                inbox.deliver(letter, stored)
        except StoreBusy:
            raise
        except StoreFailed:
            self.store.topic(letter.topic)  # Raises if it is the store that is at fault.
            inbox.post(self.locations, letter)

    @contextlib.contextmanager
    def auditing(self, topic: str, action: str) -> Iterator[None]:
        """Whatever is refused in the block goes into the audit log."""
        try:
            yield
        except StoreFailed:
            raise
        except KtwError as error:
            name, detail = encodable(topic), encodable(str(error))
            event = AuditEvent(action, shorten(detail, _MAX_DETAIL), is_refusal=True)
            with contextlib.suppress(KtwError, OSError):
                self.send(Letter(topic=shorten(name, _MAX_DETAIL), event=event))
            raise
