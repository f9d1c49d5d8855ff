"""An agent's transcript, or any text log, as a list of turns."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..system.text import encodable
from .json_lines import Event

MAX_BYTES = 500_000_000


class Transcript(NamedTuple):
    """A conversation as text."""

    turns: list[str]
    session: str | None
    notes: list[str]
    """What was not read, and why."""
    vendor: str | None = None
    """Whose agent wrote it. None for a text log."""


class TranscriptReader:
    """Reads one agent's JSON-lines transcript. By default it is read as a text log instead."""

    session: str | None = None
    notes: Sequence[str] = ()

    def __init__(self, events: Sequence[Event]) -> None:
        """Gets all the lines first, to set `session` and `notes`."""

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether this line is one that the agent writes."""
        return False

    @staticmethod
    def unread_files(path: str) -> list[str]:
        """A note for each part of the conversation that is kept in other files."""
        return []

    def turns(self, event: Event) -> Iterable[str]:
        """Those of one line, each made by `turn`."""
        return ()


def turn(speaker: str, content: Any) -> str:
    return encodable(f"[{speaker}]\n{text_of(content)}")


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if not isinstance(content, dict):
        return "" if content is None else str(content)
    if str(content.get("type")).lower() in ("image", "document", "input_image"):
        return f"({content['type']}, not shown)"
    if "type" in content and isinstance(content.get("text"), str):
        return str(content["text"])
    return "\n".join(f"{key}: {text_of(value)}" for key, value in content.items())
