"""The JSON lines that agents write. A line that cannot be read is no error."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any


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


def part_of(event: Mapping[str, Any], key: str) -> dict[str, Any]:
    part = event.get(key)
    return part if isinstance(part, dict) else {}
