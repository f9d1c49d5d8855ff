"""Reading the JSON lines that agents write. Unreadable lines and fields are skipped."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Event = Mapping[str, Any]


class Tail:
    """The JSON lines that were added to a file since the last call."""

    def __init__(self, path: str, start: int = 0) -> None:
        self.path, self._at = path, start

    def new_events(self, *, containing: tuple[bytes, ...] = (b"",)) -> Iterator[dict[str, Any]]:
        if not os.path.isfile(self.path) or os.path.getsize(self.path) <= self._at:
            return
        with open(self.path, "rb") as file:
            file.seek(self._at)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                self._at += len(line)
                if any(part in line for part in containing) and (event := json_object(line)):
                    yield event


def json_object(text: str | bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def part_of(event: Event, key: str) -> dict[str, Any]:
    part = event.get(key)
    return part if isinstance(part, dict) else {}


def parse_events(output: str) -> list[Event]:
    return [event for line in output.split("\n") if (event := json_object(line))]


def of_type(events: Iterable[Event], *kinds: str) -> list[Event]:
    return [event for event in events if event.get("type") in kinds]


def list_in(event: Event, key: str) -> list[Any]:
    return value if isinstance(value := event.get(key), list) else []


def objects_in(event: Event, key: str) -> list[Event]:
    return [one for one in list_in(event, key) if isinstance(one, dict)]


def count_in(event: Event, key: str) -> int:
    return value if isinstance(value := event.get(key), int) else 0
