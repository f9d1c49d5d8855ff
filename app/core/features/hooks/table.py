"""The file that hooks answer from: one line of JSON for each key, so that little is parsed."""

from __future__ import annotations

import json
import os
import zlib
from functools import cached_property

from ...system.folders import cache_base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypedDict

    class Item(TypedDict):
        """One thing that may be said."""

        key: str
        texts: list[tuple[int, str]]
        """Shortest first, each with its size in tokens."""
        stamps: dict[str, str]
        """Of the files that it was read from, as they were then."""


FORMAT = 2
LOG, MUTES = "told.jsonl", "muted.json"
"""In the project's private folder."""
DEAD_END = "#dead-end-"
"""Between a handoff's id and the number of one of its dead ends."""
_MARKS_OF_A_PROJECT = (".keep-the-why", ".git")


def hooks_folder() -> str:
    return os.path.join(cache_base(), "hooks")


def make_hooks_folder() -> None:
    for folder in (cache_base(), hooks_folder()):
        os.makedirs(folder, mode=0o700, exist_ok=True)


def name_for(text: str) -> str:
    """Short, and safe as a file's name. Importing hashlib would add a fifth to a hook's time."""
    data = text.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def nearest_with(folder: str, names: tuple[str, ...] = _MARKS_OF_A_PROJECT) -> str:
    """This folder or the first above it that has one of these, or else empty."""
    while not any(os.path.exists(os.path.join(folder, name)) for name in names):
        if folder == (folder := os.path.dirname(folder)):
            return ""
    return folder


def stamp_of(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return "absent"
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def line_of(key: str, value: object) -> str:
    return f"{json.dumps(key)}\t{json.dumps(value)}\n"


class HookTable:
    """The table of the project around `place`. One that is missing or damaged is empty."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.path = os.path.join(hooks_folder(), f"{name_for(place)}.table")
        self.head: dict[str, Any] = {}
        self.is_behind = False
        """Something in it was found to have changed since."""
        try:
            with open(self.path, "rb") as file:
                self._data = file.read()
            head = self.get("head")
            if (head["format"], head["place"]) == (FORMAT, place):
                self.head = head
        except (OSError, ValueError, TypeError, KeyError):
            pass
        if not self.head:
            self._data = b""
        self.root: str = self.head.get("root", place)

    def get(self, key: str) -> Any:
        sought = f"\n{json.dumps(key)}\t".encode()
        if (start := self._data.find(sought)) < 0:
            return None
        return json.loads(self._data[start + len(sought) : self._data.index(b"\n", start + 1)])

    def is_current(self, stamps: Mapping[str, str]) -> bool:
        is_same = all(stamp_of(os.path.join(self.root, p)) == one for p, one in stamps.items())
        self.is_behind |= not is_same
        return is_same

    @cached_property
    def lacks_reasons(self) -> bool:
        """Whether it is missing, or a record or a handoff has changed."""
        return not (self.head and self.is_current(self.head["watched"]))

    @property
    def is_outdated(self) -> bool:
        return self.lacks_reasons or self.is_behind or not self.is_current(self.head["git"])

    def item(self, key: str, path: str = "") -> Item | None:
        """None if its source has changed since, or its link to this file is muted."""
        item: Item = self.get(f"item {key}")
        names, mutes = (key, key.partition(DEAD_END)[0]), read_mutes(self.head["private"])
        is_muted = any(one["id"] in names and one["file"] in ("", path) for one in mutes)
        return item if self.is_current(item["stamps"]) and not is_muted else None


def read_mutes(private: str) -> list[dict[str, str]]:
    try:
        with open(os.path.join(private, MUTES), "rb") as file:
            return [{"id": one["id"], "file": one["file"]} for one in json.load(file)["muted"]]
    except (OSError, ValueError, TypeError, KeyError):
        return []
