"""What passes from one conversation to the next: an extracted handoff, a brief, recent turns."""

import contextlib
import hashlib
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..agents import transcripts
from ..agents.reports import Conversation
from ..errors import BadInput, KtwError, NotFound
from ..masking import Masker
from ..text import printable
from .locations import Locations
from .records import Topic
from .store import Store

if TYPE_CHECKING:
    from ..handoffs.archive import Archive

# Codex takes it as one argument, which Linux limits to 128 KiB.
_BRIEF_BYTES = 90_000
_TURNS_BYTES = 20_000
_BRIEF_BUDGETS = (48_000, 24_000, 12_000, 6_000, 2_000)
_LONGEST_TURN = 4_000
_POLL_SECONDS = 0.1
_OPENING = (
    "You are taking up the topic described below. This is a record of the work on it so far, not "
    "a new request: wait for the user's next message."
)


class _NoModel(BadInput):
    """A choice of the user's, and so no fault."""


class Carryover:
    """It imports the handoffs and the models only when it needs them, which is seldom."""

    def __init__(self, root: str, store: Store, locations: Locations) -> None:
        self._root, self._store, self._locations = root, store, locations
        self.hurry = threading.Event()
        """Once set, an extraction is left for the next start."""

    def workplace(self, topic: Topic) -> str:
        """This checkout, if the topic's own has been moved or removed."""
        return topic.workplace if os.path.isdir(topic.workplace) else self._root

    def brief(self, topic: Topic, root: str) -> tuple[str, str]:
        """The text, and what is missing from it."""
        try:
            brief, fault = _handoff_brief(topic.name, root), ""
        except KtwError as error:
            brief, fault = "", f"without the handoff brief: {error}"
        turns = _recent([turn for one in topic.past for turn in _turns_of(one)])
        parts = [brief, f"# Recent turns\n\n{turns}" if turns else ""]
        return ("\n\n".join(filter(None, [_OPENING, *parts])) if any(parts) else ""), fault

    def extract(self, name: str, seconds: float) -> str:
        """If one is owed. Returns how it went: where a model fails, recent turns serve instead."""
        with self._locations.lock(name, "handoff").held(wait=True):
            topic = self._store.topic(name)
            if not topic.is_owed_handoff:
                return ""
            turns = _turns_of(topic.past[-1])
            digest = hashlib.sha256(json.dumps(turns).encode()).hexdigest()[:16]
            outcome = fault = ""
            if turns and digest != topic.extracted:
                try:
                    outcome = self._write_handoff(topic, turns, seconds)
                except (KtwError, OSError) as error:
                    if self.hurry.is_set():
                        return ""
                    outcome, digest = f"not extracted, so recent turns will serve: {error}", ""
                    fault = "" if isinstance(error, _NoModel) else str(error)
            with self._store.writing() as stored:
                now = stored.topic(name)
                is_owed = now.past != topic.past or now.ending != topic.ending
                now = now.having(is_owed_handoff=is_owed and now.is_owed_handoff, extracted=digest)
                now = now.having(extraction_fault=fault)
                stored.put(now.noting("handoff", outcome) if outcome else now)
            return outcome

    def _write_handoff(self, topic: Topic, turns: list[str], seconds: float) -> str:
        from ..handoffs.contract_files import usable_contract
        from ..handoffs.extract import extract
        from ..handoffs.writing import Labels, write_handoff
        from ..models.choosing import configured_model

        if (model := configured_model()) is None:
            raise _NoModel("no model is configured")
        model.choice = model.choice._replace(timeout=min(model.choice.timeout, seconds))
        root = self.workplace(topic)
        contract, deadline = usable_contract(root), time.monotonic() + seconds
        result: Future[dict[str, Any]] = Future()

        def check_time(_: str = "") -> None:
            if self.hurry.is_set() or time.monotonic() > deadline:
                raise BadInput(f"{model.label} took over {seconds:g} seconds")

        def ask() -> None:
            try:
                result.set_result(extract(turns, contract, model, progress=check_time).payload)
            except Exception as error:
                result.set_exception(error)

        # A request cannot be taken back, so the thread is left behind when time is up.
        threading.Thread(target=ask, name="ktw-extraction", daemon=True).start()
        while not result.done():
            check_time()
            time.sleep(_POLL_SECONDS)
        labels = Labels(topic.name, topic.past[-1].id, extracted_by=model.label)
        with _archive(root) as archive:
            written = write_handoff(archive, result.result(), labels)
        return f"{written.id[:8]}, extracted by {model.label}"


@contextlib.contextmanager
def _archive(root: str) -> Iterator["Archive"]:
    from ..handoffs.archive import Archive
    from ..workspace import Workspace

    with contextlib.closing(Workspace(root)) as workspace:
        yield Archive(workspace)


def _handoff_brief(topic: str, root: str) -> str:
    from ..handoffs.brief import make_brief

    with _archive(root) as archive, contextlib.suppress(NotFound):
        texts = (make_brief(archive, topic, budget).text for budget in _BRIEF_BUDGETS)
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


def _recent(turns: Sequence[str]) -> str:
    """Masked, as they may go to another vendor."""
    kept: list[str] = []
    room, half = _TURNS_BYTES, _LONGEST_TURN // 2
    for turn in reversed(turns):
        text = printable(Masker().text(turn), multiline=True)
        text = text if len(text) <= _LONGEST_TURN else f"{text[:half]}\n(…)\n{text[-half:]}"
        if (room := room - _size(text)) < 0:
            break
        kept.append(text)
    return "\n\n".join(reversed(kept))


def _size(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode()) + 4
