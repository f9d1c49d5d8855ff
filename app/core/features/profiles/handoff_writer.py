"""Having a model write the handoff of a conversation that has ended."""

import contextlib
import hashlib
import json
import math
import shlex
import threading
import time
from typing import TYPE_CHECKING

from ...system.errors import BadInput, KtwError, NotFound, Refused
from .locations import ProfileLocations
from .opening_brief import turns_of
from .settings import load_settings
from .store.database import ProfileStore
from .stored_topic import StoredTopic, UnsentConversation

if TYPE_CHECKING:
    from ...llm.calls import Consent
    from ...llm.model import Model


class HandoffWriter:
    """Writes sessions' handoffs. It imports the slow model code only when it needs it."""

    def __init__(self, root: str, store: ProfileStore, locations: ProfileLocations) -> None:
        self._root, self._store, self._locations = root, store, locations
        self.cancelled = threading.Event()
        """Set when ktw closes. A handoff that is being written is then left for later."""

    def extract(self, name: str, seconds: float) -> str:
        """Writes the handoff if one is due and the user allows it. Returns the outcome."""
        with self._locations.lock(name, "handoff").held(wait=True):
            topic = self._store.topic(name)
            if not topic.is_owed_handoff:
                return ""
            turns = turns_of(topic.past[-1])
            if not turns or _digest(turns) == topic.extracted:
                return self._record(topic, "")
            from .extraction import allowed_model

            unsent = _unsent(topic, turns)
            with self._store.reading() as stored:
                remembered = stored.remembered.get(unsent.conversation.framework)
            try:
                settings = load_settings(topic.folder(self._root)).usable()
                if allowed := allowed_model(unsent.conversation, settings, remembered):
                    outcome = self._write_handoff(topic, turns, *allowed, seconds)
                    return self._record(topic, outcome, extracted=_digest(turns))
            except (KtwError, OSError) as error:
                if self.cancelled.is_set():
                    return ""
                outcome = f"not written, so the next session gets only the last messages: {error}"
                return self._record(topic, outcome, unsent=unsent, fault=str(error))
            unsent = unsent.replace(is_asking=not (remembered and remembered.is_never))
            outcome = f"not written, and nothing was sent; {how_to_send(topic.name, unsent)}"
            return self._record(topic, outcome, unsent=unsent)

    def send(self, topic: StoredTopic, model: "Model", consent: "Consent") -> str:
        """Extracts the last conversation's handoff. The caller holds the topic's handoff lock."""
        if not (turns := turns_of(topic.past[-1])):
            raise NotFound(f"{topic.past[-1].transcript} cannot be read, or has no conversation")
        if _digest(turns) == topic.extracted:
            raise Refused(f"the last conversation of {topic.name} already has a handoff")
        self._record(topic, "", unsent=_unsent(topic, turns))
        outcome = self._write_handoff(topic, turns, model, consent, math.inf)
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
        self,
        topic: StoredTopic,
        turns: list[str],
        model: "Model",
        consent: "Consent",
        seconds: float,
    ) -> str:
        from ...index.workspace import Workspace
        from ...llm.calls import LoggedModel
        from ..handoffs.store import HandoffStore
        from ..handoffs.writing import HandoffLabels, write_handoff
        from .extraction import extract_payload

        root, deadline = topic.folder(self._root), time.monotonic() + seconds
        logged = LoggedModel(model, self._root, topic.name, consent)

        def check_time() -> None:
            if self.cancelled.is_set():
                raise BadInput(f"{model.label} was stopped, as ktw is closing")
            if time.monotonic() > deadline:
                raise BadInput(f"{model.label} took over {seconds:g} seconds")

        payload = extract_payload(turns, root, logged, check_time)
        labels = HandoffLabels(topic.name, topic.past[-1].id, extracted_by=logged.label)
        with contextlib.closing(Workspace(root)) as workspace:
            written = write_handoff(HandoffStore(workspace), payload, labels)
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
