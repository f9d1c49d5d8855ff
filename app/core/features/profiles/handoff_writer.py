"""Having a model write the handoff of a conversation that has ended."""

import contextlib
import hashlib
import json
import os
import shlex
import threading
import time
from typing import TYPE_CHECKING

from ...system import processes
from ...system.errors import BadInput, KtwError, NotFound, Refused
from .locations import ProfileLocations
from .opening_brief import turns_of
from .settings import load_settings
from .store.database import ProfileStore
from .stored_topic import SavedConsent, StoredTopic, UnsentConversation

if TYPE_CHECKING:
    from ...llm.calls import Consent
    from ...llm.model import Model

_POLL_SECONDS = 0.1
_IN_BACKGROUND = "is being written in the background"


class HandoffWriter:
    """Writes sessions' handoffs. It imports the slow model code only when it needs it."""

    def __init__(self, root: str, store: ProfileStore, locations: ProfileLocations) -> None:
        self._root, self._store, self._locations = root, store, locations
        self.cancelled = threading.Event()
        """Set when ktw closes, to end all waiting. The background processes go on."""

    def is_running(self, name: str) -> bool:
        return self._locations.lock(name, "handoff").is_taken

    def begin(self, name: str) -> str:
        """Starts a process for the handoff, if one is due and allowed. Returns what will happen."""
        lock = self._locations.lock(name, "handoff")
        # A status that is being read takes the lock for a moment.
        if not lock.take(wait=not lock.is_taken):
            return _IN_BACKGROUND
        try:
            if isinstance(due := self._due(self._store.topic(name)), str):
                return due
            job = json.dumps([self._root, name])
            processes.detach(f"{__package__}.handoff_process", job, lock, os.sep)
            return _IN_BACKGROUND
        finally:
            lock.release()

    def wait(self, name: str, seconds: float) -> bool:
        """Returns False if a handoff is still being written."""
        deadline = time.monotonic() + seconds
        while self.is_running(name):
            if time.monotonic() > deadline or self.cancelled.wait(_POLL_SECONDS):
                return False
        return True

    def extract(self, name: str, seconds: float) -> None:
        """Begins the handoff, and waits that long for it. A slower one is still written."""
        before, was_running = self._store.topic(name), self.is_running(name)
        if before.is_owed_handoff and self.begin(name) and self.wait(name, seconds):
            topic = self._store.topic(name)
            if topic.is_owed_handoff and topic.ending == before.ending and not was_running:
                self._fail(topic, turns_of(topic.past[-1]), "its process ended early")

    def write_owed(self, name: str) -> None:
        """For the process that holds the lock. It also takes conversations that end meanwhile."""
        while not isinstance(due := self._due(topic := self._store.topic(name)), str):
            turns, model, consent = due
            try:
                outcome = self._write_handoff(topic, turns, model, consent)
                self._record(topic, outcome, extracted=_digest(turns))
            except (KtwError, OSError) as error:
                self._fail(topic, turns, str(error))

    def _due(self, topic: StoredTopic) -> "tuple[list[str], Model, Consent] | str":
        """What to send where. If that is nothing, it records the outcome, and returns it."""
        if not topic.is_owed_handoff:
            return ""
        turns = turns_of(topic.past[-1])
        if not turns or _digest(turns) == topic.extracted:
            return self._record(topic, "")
        from .extraction import allowed_model

        unsent, remembered = _unsent(topic, turns), self._remembered(topic)
        try:
            settings = load_settings(topic.folder(self._root)).usable()
            if allowed := allowed_model(unsent.conversation, settings, remembered):
                return turns, *allowed
        except (KtwError, OSError) as error:
            return self._fail(topic, turns, str(error))
        unsent = unsent.replace(is_asking=not (remembered and remembered.is_never))
        outcome = f"not written, and nothing was sent; {how_to_send(topic.name, unsent)}"
        return self._record(topic, outcome, unsent=unsent)

    def _remembered(self, topic: StoredTopic) -> SavedConsent | None:
        with self._store.reading() as stored:
            return stored.remembered.get(topic.past[-1].framework)

    def _fail(self, topic: StoredTopic, turns: list[str], cause: str) -> str:
        outcome = f"not written, so the next session gets only the last messages: {cause}"
        return self._record(topic, outcome, unsent=_unsent(topic, turns), fault=cause)

    def send(self, topic: StoredTopic, model: "Model", consent: "Consent") -> str:
        """Extracts the last conversation's handoff. The caller holds the topic's handoff lock."""
        if not (turns := turns_of(topic.past[-1])):
            raise NotFound(f"{topic.past[-1].transcript} cannot be read, or has no conversation")
        if _digest(turns) == topic.extracted:
            raise Refused(f"the last conversation of {topic.name} already has a handoff")
        self._record(topic, "", unsent=_unsent(topic, turns))
        outcome = self._write_handoff(topic, turns, model, consent)
        return self._record(topic, outcome, extracted=_digest(turns))

    def _record(
        self,
        topic: StoredTopic,
        outcome: str,
        *,
        extracted: str = "",
        unsent: UnsentConversation | None = None,
        fault: str = "",
    ) -> str:
        """Stores the outcome. A conversation that ended meanwhile still needs its handoff."""
        with self._store.writing() as stored:
            if not stored.has(topic.name):
                return outcome
            now = stored.topic(topic.name)
            is_later = now.past != topic.past or (now.ending not in (None, topic.ending))
            is_resumed = now.session and now.session.conversation == topic.past[-1]
            now = now.replace(
                is_owed_handoff=is_later and now.is_owed_handoff,
                extracted=extracted or now.extracted,
                extraction_fault=fault,
                unsent=None if is_later or is_resumed else unsent,
            )
            stored.put(now.logged("handoff", outcome) if outcome else now)
        return outcome

    def _write_handoff(
        self, topic: StoredTopic, turns: list[str], model: "Model", consent: "Consent"
    ) -> str:
        from ...index.workspace import Workspace
        from ...llm.calls import LoggedModel
        from ..handoffs.kept_parts import KeptParts
        from ..handoffs.store import HandoffStore
        from ..handoffs.writing import HandoffLabels, write_handoff
        from .extraction import extract_payload

        kept, remembered = KeptParts(self._root), self._remembered(topic)
        logged = LoggedModel(model, self._root, topic.name, consent)

        def check() -> None:
            if self.cancelled.is_set():
                raise BadInput(f"{model.label} was stopped, as ktw is closing")
            if (answer := self._remembered(topic)) != remembered and answer and answer.is_never:
                raise BadInput(f"{model.label} was stopped, as you chose never to send")

        payload = extract_payload(turns, topic.folder(self._root), logged, kept, check)
        labels = HandoffLabels(topic.name, topic.past[-1].id, extracted_by=logged.label)
        with contextlib.closing(Workspace(topic.folder(self._root))) as workspace:
            written = write_handoff(HandoffStore(workspace), payload, labels)
        kept.discard()
        return f"{written.id[:8]}, extracted by {logged.label}: {logged.spent}"


def how_to_send(name: str, unsent: UnsentConversation) -> str:
    command = f"ktw profile extract {shlex.quote(name)} --provider {unsent.agent}"
    return f"`{command}` writes one, by sending the conversation's {unsent.size} to {unsent.vendor}"


def _unsent(topic: StoredTopic, turns: list[str]) -> UnsentConversation:
    return UnsentConversation(
        conversation=topic.past[-1], characters=sum(map(len, turns)), is_asking=False
    )


def _digest(turns: list[str]) -> str:
    return hashlib.sha256(json.dumps(turns).encode()).hexdigest()[:16]
