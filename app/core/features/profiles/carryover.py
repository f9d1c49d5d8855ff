"""What passes from one conversation to the next: an extracted handoff, a brief, recent turns."""

import contextlib
import hashlib
import json
import math
import os
import shlex
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...agents import transcripts
from ...agents.reports import Conversation
from ...system.errors import BadInput, KtwError, NotFound, Refused
from ...system.masking import Masker
from ...system.text import printable
from .locations import Locations
from .records import TopicRecord, Unsent
from .settings import load_settings
from .store import ProfileStore

if TYPE_CHECKING:
    from ...llm.calls import Consent
    from ...llm.model import Model
    from ..handoffs.store import HandoffStore

# Codex takes it as one argument, which Linux limits to 128 KiB.
_BRIEF_BYTES = 90_000
_TURNS_BYTES = 20_000
_BRIEF_BUDGETS = (48_000, 24_000, 12_000, 6_000, 2_000)
_LONGEST_TURN = 4_000
_OPENING = (
    "You are taking up the topic described below. This is a record of the work on it so far, not "
    "a new request: wait for the user's next message."
)


class Carryover:
    """It imports the handoffs and the models only when it needs them, which is seldom."""

    def __init__(self, root: str, store: ProfileStore, locations: Locations) -> None:
        self._root, self._store, self._locations = root, store, locations
        self.hurry = threading.Event()
        """Once set, an extraction is left for the next start."""

    def workplace(self, topic: TopicRecord) -> str:
        """This checkout, if the topic's own has been moved or removed."""
        return topic.workplace if os.path.isdir(topic.workplace) else self._root

    def brief(self, topic: TopicRecord, root: str, *, only: str = "") -> tuple[str, str]:
        """The text, and what is missing from it. With `only`, no other framework's turns."""
        try:
            brief, faults = _handoff_brief(topic.name, root), []
        except KtwError as error:
            brief, faults = "", [f"without the handoff brief: {error}"]
        past = [one for one in topic.past if only in ("", one.framework)]
        if len(past) < len(topic.past):
            faults.append(f"without the other agent's turns, as you have not pinned {only}")
        turns = _recent([turn for one in past for turn in _turns_of(one)], masker := Masker())
        faults += masker.notes("the recent turns")
        parts = [brief, f"# Recent turns\n\n{turns}" if turns else ""]
        text = "\n\n".join(filter(None, [_OPENING, *parts])) if any(parts) else ""
        return text, ", ".join(faults)

    def extract(self, name: str, seconds: float) -> str:
        """If one is owed and the user has allowed it. Returns how it went."""
        with self._locations.lock(name, "handoff").held(wait=True):
            topic = self._store.topic(name)
            if not topic.is_owed_handoff:
                return ""
            turns = _turns_of(topic.past[-1])
            if not turns or _digest(turns) == topic.extracted:
                return self._settle(topic, "")
            from .extraction import allowed_model

            unsent = _unsent(topic, turns)
            with self._store.reading() as stored:
                remembered = stored.remembered.get(unsent.conversation.framework)
            try:
                settings = load_settings(self.workplace(topic)).usable()
                if allowed := allowed_model(unsent.conversation, settings, remembered):
                    outcome = self._write_handoff(topic, turns, *allowed, seconds)
                    return self._settle(topic, outcome, extracted=_digest(turns))
            except (KtwError, OSError) as error:
                if self.hurry.is_set():
                    return ""
                outcome = f"not extracted, so recent turns will serve: {error}"
                return self._settle(topic, outcome, unsent=unsent, fault=str(error))
            unsent = unsent.having(is_asking=not (remembered and remembered.is_never))
            outcome = f"not written, and nothing was sent; {how_to_send(topic.name, unsent)}"
            return self._settle(topic, outcome, unsent=unsent)

    def send(self, topic: TopicRecord, model: "Model", consent: "Consent") -> str:
        """Extracts the last conversation's handoff. The caller holds the topic's handoff lock."""
        if not (turns := _turns_of(topic.past[-1])):
            raise NotFound(f"{topic.past[-1].transcript} cannot be read, or has no conversation")
        if _digest(turns) == topic.extracted:
            raise Refused(f"the last conversation of {topic.name} has its handoff already")
        self._settle(topic, "", unsent=_unsent(topic, turns))
        outcome = self._write_handoff(topic, turns, model, consent, math.inf)
        return self._settle(topic, outcome, extracted=_digest(turns))

    def _settle(
        self,
        topic: TopicRecord,
        outcome: str,
        *,
        extracted: str = "",
        unsent: Unsent | None = None,
        fault: str = "",
    ) -> str:
        """A conversation that has ended meanwhile is still owed its handoff."""
        with self._store.writing() as stored:
            now = stored.topic(topic.name)
            is_later = now.past != topic.past or (now.ending not in (None, topic.ending))
            is_resumed = now.session and now.session.conversation == topic.past[-1]
            now = now.having(
                is_owed_handoff=is_later and now.is_owed_handoff,
                extracted=extracted or now.extracted,
                extraction_fault=fault,
                unsent=None if is_later or is_resumed else unsent,
            )
            stored.put(now.noting("handoff", outcome) if outcome else now)
        return outcome

    def _write_handoff(
        self,
        topic: TopicRecord,
        turns: list[str],
        model: "Model",
        consent: "Consent",
        seconds: float,
    ) -> str:
        from ...llm.calls import LoggedModel
        from ..handoffs.writing import HandoffLabels, write_handoff
        from .extraction import extract_payload

        root, deadline = self.workplace(topic), time.monotonic() + seconds
        logged = LoggedModel(model, self._root, topic.name, consent)

        def check_time() -> None:
            if self.hurry.is_set():
                raise BadInput(f"{model.label} was stopped, as ktw is closing")
            if time.monotonic() > deadline:
                raise BadInput(f"{model.label} took over {seconds:g} seconds")

        payload = extract_payload(turns, root, logged, check_time)
        labels = HandoffLabels(topic.name, topic.past[-1].id, extracted_by=logged.label)
        with _handoff_store(root) as store:
            written = write_handoff(store, payload, labels)
        return f"{written.id[:8]}, extracted by {logged.label}: {logged.spent}"


def how_to_send(name: str, unsent: Unsent) -> str:
    command = f"ktw profile extract {shlex.quote(name)} --provider {unsent.agent}"
    return f"`{command}` sends the conversation's {unsent.size} to {unsent.vendor}"


def _unsent(topic: TopicRecord, turns: list[str]) -> Unsent:
    return Unsent(conversation=topic.past[-1], characters=sum(map(len, turns)), is_asking=False)


def _digest(turns: list[str]) -> str:
    return hashlib.sha256(json.dumps(turns).encode()).hexdigest()[:16]


@contextlib.contextmanager
def _handoff_store(root: str) -> Iterator["HandoffStore"]:
    from ...index.workspace import Workspace
    from ..handoffs.store import HandoffStore

    with contextlib.closing(Workspace(root)) as workspace:
        yield HandoffStore(workspace)


def _handoff_brief(topic: str, root: str) -> str:
    from ..handoffs.brief import UnreadableHandoffs, make_brief

    with _handoff_store(root) as store, contextlib.suppress(NotFound, UnreadableHandoffs):
        # A Markdown handoff is as its author wrote it.
        texts = (make_brief(store, topic, size).text for size in _BRIEF_BUDGETS)
        return next((text for text in texts if _size(text) <= _BRIEF_BYTES), "")
    return ""


def _turns_of(conversation: Conversation) -> list[str]:
    path = conversation.transcript
    try:
        if os.path.getsize(path) > transcripts.MAX_BYTES:
            return []
        return transcripts.parse_transcript(Path(path).read_text("utf-8", "replace"), path).turns
    except (OSError, BadInput):
        return []


def _recent(turns: Sequence[str], masker: Masker) -> str:
    """Masked, as they may go to another vendor."""
    kept: list[str] = []
    room, half = _TURNS_BYTES, _LONGEST_TURN // 2
    for turn in reversed(turns):
        text = printable(masker.text(turn), multiline=True)
        text = text if len(text) <= _LONGEST_TURN else f"{text[:half]}\n(…)\n{text[-half:]}"
        if (room := room - _size(text)) < 0:
            break
        kept.append(text)
    return "\n\n".join(reversed(kept))


def _size(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode()) + 4
