"""Choosing what to tell an agent at a start, after a read and before an edit."""

from __future__ import annotations

import os
import sys

from . import wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...agents.hook_events import FileEdit, FileRead
    from .said import Said
    from .table import HookTable, Item

    Anchored = tuple[str, list[tuple[list[str], int, int]]]

TOPIC_VARIABLE = "KTW_MANAGED_TOPIC"
NO_TOPIC = "no topic"
"""The table's key for a start on a branch that has no handoff, and is named after no topic."""
_MAX_BYTES = 5_000_000
_MAX_NAMES = 5
_MAX_AT_START = 7


class HookMessage:
    """What is said, with each item's key and the file that it is said for."""

    def __init__(self, event: str, text: str, links: Sequence[tuple[Item, str]]) -> None:
        self.event, self.text = event, text
        self.links = [(item["key"], path) for item, path in links]


def at_start(table: HookTable, said: Said, branch: str) -> HookMessage | None:
    topic = os.environ.get(TOPIC_VARIABLE, "")
    named_after = (f"topic {one}" for one in (branch, branch.partition("/")[2]) if one)
    names = [f"topic {topic}"] if topic else [f"branch {branch}", *named_after, NO_TOPIC]
    listed: list[str] = next(filter(None, (table.get(one.casefold()) for one in names)), [])
    found = [item for key in listed if not said.has(key) and (item := table.item(key))]
    budget = wording.START_TOKENS - wording.FRAME_TOKENS
    count = len(wording.fitted(found[:_MAX_AT_START], budget))
    if not (found and said.claim(f"start {listed}")):
        return None
    if not (items := [item for item in found[:count] if said.claim(item["key"])]):
        return None
    text = wording.at_start(_noted(said, items, wording.fitted(items, budget)), len(found) - count)
    return HookMessage("start", text, [(item, "") for item in items])


def on_read(
    table: HookTable, said: Said, reads: Sequence[tuple[str, FileRead]]
) -> HookMessage | None:
    """What is tied to the very lines comes first. Reading a file again adds only that."""
    near: dict[str, str] = {}
    others: dict[str, str] = {}
    first_reads = []
    for path, read in reads:
        links = table.get(f"file {path}") or []
        if is_first := links and not said.has(mark := f"read {path} {[one[0] for one in links]}"):
            first_reads.append(mark)
        is_part = (read.first, read.last) != (1, sys.maxsize)
        for key, anchors in links:
            if is_part and any(a <= read.last and read.first <= b for a, b, *_ in anchors):
                near.setdefault(key, path)
            elif is_first:
                others.setdefault(key, path)
    keys = [(key, path) for key, path in (near | others | near).items() if not said.has(key)]
    found = [(item, path) for key, path in keys if (item := table.item(key, path))]
    for mark in first_reads * (not table.is_behind):
        said.claim(mark)

    def lines(links: Sequence[tuple[Item, str]]) -> list[str]:
        # No token is shorter than a byte, and a name's are rarely shorter than two.
        names = sum(len(wording.quoted(name).encode()) // 2 + 1 for name in _names(links))
        budget = wording.READ_TOKENS - wording.FRAME_TOKENS - names
        return wording.fitted([item for item, _ in links], budget, shortest=1)

    count = 0
    while count < len(found) and len(lines(found[: count + 1])) > count:
        count += 1
    if not (told := [(item, path) for item, path in found[:count] if said.claim(item["key"])]):
        return None
    shown = _noted(said, [item for item, _ in told], lines(told))
    return HookMessage("read", wording.on_read(_names(told), shown, len(found) - count), told)


def before_edit(
    table: HookTable, said: Said, edits: Sequence[tuple[str, FileEdit]]
) -> HookMessage | None:
    """Every record that is touched counts as said, so that the same edit then goes through."""
    told = []
    for path, edit in edits:
        links = [one for one in table.get(f"anchors {path}") or () if not said.has(_whole(one[0]))]
        for key in _touched(os.path.join(table.root, path), edit, links) if links else ():
            if (item := table.item(key, path)) and said.claim(_whole(key)):
                said.claim(key)
                told.append((item, path))
    if not told:
        return None
    lines = wording.fitted([item for item, _ in told], wording.REFUSAL_TOKENS)
    return HookMessage("edit", wording.refusal(_names(told), lines, len(told) - len(lines)), told)


def _whole(key: str) -> str:
    return f"whole {key}"


def _noted(said: Said, items: Sequence[Item], lines: list[str]) -> list[str]:
    """A record that had to be cut short is not said again, but still refuses an edit."""
    for item, line in zip(items, lines, strict=False):
        if line == item["texts"][-1][1]:
            said.claim(_whole(item["key"]))
    return lines


def _names(links: Sequence[tuple[Item, str]]) -> list[str]:
    return list(dict.fromkeys(os.path.basename(path)[-60:] for _, path in links))[:_MAX_NAMES]


def _touched(path: str, edit: FileEdit, links: Sequence[Anchored]) -> list[str]:
    from .anchors import EditedText, may_meet

    if os.path.getsize(path) > _MAX_BYTES:
        return []
    with open(path, "rb") as file:
        data = file.read()
    near = [
        (key, anchor)
        for key, anchors in links
        for anchor in anchors
        if may_meet(data, anchor[0], edit.old_texts)
    ]
    if not near:
        return []
    before = data.replace(b"\r\n", b"\n").decode(errors="replace").removeprefix("\ufeff")
    text = EditedText(before, edit.apply(before))
    return list(dict.fromkeys(key for key, anchor in near if text.changes(*anchor)))
