"""The entry point to a project's profiles: its store, its sessions and their status."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...agents.reports import Observation
from ...model.labels import folded
from ...project import data_roots
from ...project.loading import load_project
from ...system.errors import KtwError
from ...system.text import encodable, shorten
from . import inbox, lifecycle, permissions
from .handoff_writer import HandoffWriter
from .host import SessionHost
from .inbox import InboxMessage
from .ledger import UsageLedger
from .locations import locations_of
from .opening_brief import opening_brief
from .permissions import Caller
from .policy import TopicStatus, assess
from .settings import ProfileSettings, load_settings
from .settings_cache import SettingsCache
from .store.database import ProfileStore, StoreBusy
from .store.tables import StoreFailed, StoreWriter
from .stored_topic import AuditEvent, Mode, SavedConsent, Session, StoredTopic

_MAX_DETAIL = 1_000


class ProfileOverview(NamedTuple):
    """The status of every stored topic, at one moment. Those that need the user come first."""

    mode: Mode
    statuses: list[TopicStatus]
    faults: list[str]
    settings: ProfileSettings
    remembered: dict[str, SavedConsent]

    def status_of(self, name: str, now: float) -> TopicStatus:
        """A topic that is not stored yet gets the defaults."""
        listed = (s for s in self.statuses if folded(s.topic.name) == folded(name))
        return next(listed, None) or assess(
            StoredTopic(name=name), None, self.settings, self.mode, now
        )


class ProfileController:
    """Gives access to one project's pins and sessions."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.locations = locations_of(root)
        self.store = ProfileStore(self.locations.database, self.locations.earlier)
        self.host = SessionHost(self.locations)
        self.ledger = UsageLedger(self.locations)
        self.handoffs = HandoffWriter(root, self.store, self.locations)
        self.opening_brief = opening_brief
        self.clock: Callable[[], float] = time.time
        self._settings = SettingsCache()

    def resolve_topic(self, name: str, folder: str) -> str:
        """In a sub-project's folder, a topic may be named without the sub-project's prefix."""
        if (full := data_roots.full_name(load_project(self.root), folder, name)) == name:
            return name
        with self.store.reading() as stored:
            return full if stored.has(full) and not stored.has(name) else name

    def settings(self, topic: StoredTopic) -> ProfileSettings:
        return load_settings(self.checkout(topic))

    def checkout(self, topic: StoredTopic) -> str:
        """A session stays in the worktree that it was started in, and uses its config."""
        is_placed = topic.session or topic.is_owed_session
        return topic.folder(self.root) if is_placed else self.root

    @property
    def is_orchestrated(self) -> bool:
        return self.locations.orchestrator_lock().is_taken

    def overview(self) -> ProfileOverview:
        self.collect()
        here = load_settings(self.root)
        with self.store.reading() as stored:
            mode, (topics, faults) = stored.mode, stored.topics()
            remembered = stored.remembered
        seen = self.host.observe_all([topic.session for topic in topics if topic.session])
        statuses = []
        for topic in topics:
            observed = seen[topic.session.launch] if topic.session else None
            folder = self.checkout(topic)
            settings = here if folder == self.root else self._settings.of(folder, here)
            statuses.append(self._status(topic, observed, settings, mode))
        statuses.sort(key=lambda status: not status.needs_you)
        unread = {one.fault for one in (here, *(s.settings for s in statuses)) if one.fault}
        return ProfileOverview(mode, statuses, [*sorted(unread), *faults], here, remembered)

    def status(self, name: str) -> TopicStatus:
        self.collect()
        with self.store.reading() as stored:
            topic, mode = stored.topic(name), stored.mode
        seen = self.host.observe(topic.session) if topic.session else None
        return self._status(topic, seen, self.settings(topic), mode)

    def _status(
        self, topic: StoredTopic, seen: Observation | None, settings: ProfileSettings, mode: Mode
    ) -> TopicStatus:
        """It shows an exit even if no orchestrator has recorded it yet."""
        now = self.clock()
        is_over = seen is not None and seen.is_over
        is_launching = is_over and self.locations.lock(topic.name).is_taken
        if seen and is_over and not is_launching:
            ending = lifecycle.after_exit(topic, seen, settings, now).ending
            topic = topic.replace(ending=ending)
        is_extracting = topic.is_owed_handoff and self.handoffs.is_running(topic.name)
        status = assess(topic, seen, settings, mode, now)
        return status._replace(is_launching=is_launching, is_extracting=is_extracting)

    def reassess(self, topic: StoredTopic, mode: Mode) -> TopicStatus:
        """Observes the session again, for a decision that is acted on at once."""
        settings, now = self.settings(topic), self.clock()
        seen = self.host.observe(topic.session) if topic.session else None
        topic = lifecycle.with_report(topic, seen, settings, now) if seen else topic
        return assess(topic, seen, settings, mode, now)

    def clean_up(self, name: str, session: Session, pid: int | None) -> None:
        """After a session's end is stored: waits for its process, and saves what it used."""
        self.host.clean_up(session, pid)
        self.ledger.save(self.store.topic(name))

    def collect(self) -> None:
        """Moves the inbox into the store. A reader in a sandbox cannot, and still reads."""
        with contextlib.suppress(StoreFailed, OSError):
            inbox.collect(self.locations, self.store)

    def send(self, message: InboxMessage) -> None:
        try:
            with self.store.writing() as stored:
                inbox.deliver(message, stored)
        except StoreBusy:
            raise
        except StoreFailed:
            self.store.topic(message.topic)  # Raises if it is the store that is at fault.
            inbox.post(self.locations, message)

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
                self.send(InboxMessage(topic=shorten(name, _MAX_DETAIL), event=event))
            raise

    @contextlib.contextmanager
    def user_only(self, caller: Caller, topic: str, action: str) -> Iterator[None]:
        """Like `auditing`, and it refuses an agent."""
        with self.auditing(topic, action):
            permissions.check_not_managed(caller)
            yield

    @contextlib.contextmanager
    def editing(
        self, caller: Caller, name: str, action: str
    ) -> Iterator[tuple[StoreWriter, StoredTopic]]:
        """A transaction on a topic, for its operator only."""
        with self.user_only(caller, name, action), self.store.writing() as stored:
            permissions.check_operator(topic := stored.topic(name), caller)
            yield stored, topic
