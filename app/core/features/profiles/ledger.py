"""What each conversation has used, saved when a session ends, as agents delete transcripts."""

import contextlib
import os
import threading
from datetime import date
from pathlib import Path

from ...agents.reports import Conversation
from ...agents.spending import DayAndModel, SessionUsage, UsageReader
from ...agents.table import AgentId, get_agent
from ...model.usage import Usage
from ...project.private import name_for
from ...system import atomic
from ...system.errors import Invalid
from ...system.validation import validate_json
from .host import SessionHost
from .locations import ProfileLocations
from .profile import FrozenModel
from .stored_topic import StoredTopic

_FOLDER = "usage"


class SavedUsage(FrozenModel):
    """One conversation's counts, with none of its text. The names are part of the stored format."""

    topic: str
    framework: AgentId
    id: str
    transcript: str
    size: int
    """Of the transcript, when it was counted."""
    tokens: list[tuple[date, str, Usage]]
    cost: float | None
    is_cost_behind: bool

    @property
    def conversation(self) -> Conversation:
        return Conversation(self.framework, self.id, self.transcript)

    @property
    def usage(self) -> SessionUsage:
        tokens = {DayAndModel(day, model): used for day, model, used in self.tokens}
        return SessionUsage(tokens, self.cost, self.is_cost_behind)


def conversations_of(topic: StoredTopic, *more: Conversation | None) -> list[Conversation]:
    """Each once, however often it was resumed."""
    current = topic.session.conversation if topic.session else None
    known = (*topic.past, *topic.conversations, current, *more)
    return [*{(one.framework, one.id): one for one in known if one and one.transcript}.values()]


class UsageLedger:
    """Reads what conversations have used: from the transcript, unless that was counted before."""

    def __init__(self, locations: ProfileLocations) -> None:
        self._folder = Path(locations.folder, _FOLDER)
        self._readers: dict[Conversation, UsageReader] = {}
        self._reading = threading.Lock()

    def saved(self) -> list[SavedUsage]:
        """Also those of topics that were removed. A damaged file is left out."""
        return [*filter(None, map(_read, sorted(self._folder.glob("*.json"))))]

    @property
    def stamp(self) -> int:
        """Changes whenever something is saved."""
        return self._folder.stat().st_mtime_ns if self._folder.is_dir() else 0

    def usage(self, conversation: Conversation, saved: SavedUsage | None = None) -> SessionUsage:
        if saved and SessionHost.transcript_size(conversation) in (None, saved.size):
            return saved.usage
        with self._reading:
            if conversation not in self._readers:
                reader = get_agent(conversation.framework).usage_reader
                self._readers[conversation] = reader(conversation.transcript)
            return self._readers[conversation].read()

    def save(self, topic: StoredTopic) -> None:
        """Call it once the agent has exited, which is when Claude Code states its cost."""
        for one in conversations_of(topic):
            path = self._folder / f"{name_for(f'{one.framework} {one.id}')}.json"
            size, before = SessionHost.transcript_size(one), _read(path)
            if size is None or (before and before.size == size):
                continue
            if not (used := self.usage(one)).tokens:
                continue
            saved = SavedUsage(
                topic=topic.name,
                **one._asdict(),
                size=size,
                tokens=[(*key, tokens) for key, tokens in used.tokens.items()],
                cost=used.cost,
                is_cost_behind=used.is_cost_behind,
            )
            # The transcript still has the counts, so a full disk need not fail a stop.
            with contextlib.suppress(OSError):
                os.makedirs(self._folder, exist_ok=True)
                atomic.write(path, saved.model_dump_json().encode())


def _read(path: Path) -> SavedUsage | None:
    try:
        return validate_json(SavedUsage, path.read_bytes())
    except (Invalid, OSError):
        return None
