"""The text that opens a new conversation: the topic's handoff, and the most recent turns."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from ...agents import any_transcript, transcripts
from ...agents.reports import Conversation
from ...system.errors import BadInput, KtwError, NotFound
from ...system.masking import Masker
from ...system.text import printable
from .stored_topic import StoredTopic

# Codex takes it as one argument, which Linux limits to 128 KiB.
_BRIEF_BYTES = 90_000
_TURNS_BYTES = 20_000
_BRIEF_BUDGETS = (48_000, 24_000, 12_000, 6_000, 2_000)
_LONGEST_TURN = 4_000
_OPENING = (
    "You are taking up the topic described below. This is a record of the work on it so far, not "
    "a new request: wait for the user's next message."
)


def opening_brief(topic: StoredTopic, root: str, *, only: str = "") -> tuple[str, str]:
    """Returns the text, and what is missing from it. `only` leaves out other agents' turns."""
    try:
        brief, faults = _handoff_brief(topic.name, root), []
    except KtwError as error:
        brief, faults = "", [f"without the handoff brief: {error}"]
    past = [one for one in topic.past if only in ("", one.framework)]
    if len(past) < len(topic.past):
        faults.append(f"without the other agent's turns, as you have not pinned {only}")
    turns = _recent([turn for one in past for turn in turns_of(one)], masker := Masker())
    faults += masker.notes("the recent turns")
    parts = [brief, f"# Recent turns\n\n{turns}" if turns else ""]
    text = "\n\n".join(filter(None, [_OPENING, *parts])) if any(parts) else ""
    return text, ", ".join(faults)


def _handoff_brief(topic: str, root: str) -> str:
    from ..handoffs.brief import UnreadableHandoffs, make_brief
    from ..handoffs.store import HandoffStore
    from ..stale.marks import MarkedWorkspace

    with (
        contextlib.closing(MarkedWorkspace(root)) as workspace,
        contextlib.suppress(NotFound, UnreadableHandoffs),
    ):
        store = HandoffStore(workspace)
        texts = (make_brief(store, topic, size).text for size in _BRIEF_BUDGETS)
        return next((text for text in texts if _size(text) <= _BRIEF_BYTES), "")
    return ""


def turns_of(conversation: Conversation) -> list[str]:
    path = conversation.transcript
    try:
        if os.path.getsize(path) > transcripts.MAX_BYTES:
            return []
        return any_transcript.parse_transcript(Path(path).read_text("utf-8", "replace"), path).turns
    except (OSError, BadInput):
        return []


def _recent(turns: Sequence[str], masker: Masker) -> str:
    """Secrets are masked, as the turns may go to another vendor."""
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
