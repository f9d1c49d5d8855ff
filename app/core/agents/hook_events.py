"""What an agent's hook reports and is answered, whichever agent it is.

A hook runs at every tool call. So this module and each agent's `hooks.py` import only each other
and the lightest of the standard library, not even `typing`.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

START, RESTART, READ, EDIT = "start", "restart", "read", "edit"
"""RESTART is a start at which the agent has lost what it was told, as after compaction. READ is
any moment at which context may be added, with or without files."""


class FileRead:
    """A file that the agent has read, with the lines if it read only some."""

    def __init__(self, path: str, first: int = 1, last: int = sys.maxsize) -> None:
        self.path, self.first, self.last = path, first, last


class FileEdit:
    """An edit that is about to be made. `apply` gives the new text, and is given LF line ends."""

    def __init__(
        self, path: str, apply: Callable[[str], str], old_texts: Sequence[str] = ("",)
    ) -> None:
        """It changes nothing but `old_texts`. An empty one stands for any part of the file."""
        self.path, self.apply, self.old_texts = path, apply, old_texts


class HookEvent:
    """One call of a hook. Paths are absolute, or from `folder`."""

    def __init__(
        self,
        kind: str,
        payload: dict[str, Any],
        reads: Sequence[FileRead] = (),
        edits: Sequence[FileEdit] = (),
    ) -> None:
        self.kind, self.reads, self.edits = kind, reads, edits
        self.name = text_at(payload, "hook_event_name")
        self.session = text_at(payload, "session_id")
        self.subagent = text_at(payload, "agent_id")
        self.folder = text_at(payload, "cwd") or os.getcwd()


class HookProtocol:
    """An agent's payloads and answers. The defaults are those that most agents share."""

    def event(self, payload: dict[str, Any]) -> HookEvent | None:
        """None for what is of no interest. It may raise on a payload of another shape."""
        name = payload["hook_event_name"]
        if name in ("SessionStart", "SubagentStart"):
            is_anew = payload.get("source") in ("compact", "clear")
            return HookEvent(RESTART if is_anew else START, payload)
        if name == "UserPromptSubmit":
            return HookEvent(READ, payload)
        if name == "PostToolUse":
            reads = self.reads(payload["tool_name"], payload["tool_input"])
            return HookEvent(READ, payload, reads=reads)
        if name == "PreToolUse":
            edits = self.edits(payload["tool_name"], payload["tool_input"])
            return HookEvent(EDIT, payload, edits=edits)
        return None

    def reads(self, tool: str, given: dict[str, Any]) -> Sequence[FileRead]:
        return ()

    def edits(self, tool: str, given: dict[str, Any]) -> Sequence[FileEdit]:
        return ()

    def context(self, event: HookEvent, text: str) -> dict[str, Any]:
        """The answer that adds text to the model's next request."""
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    def refusal(self, event: HookEvent, text: str) -> dict[str, Any]:
        """The answer that stops an edit. None ever allows one: that skips the user's consent."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": text}
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}


def protocol_of(name: str) -> HookProtocol | None:
    """`PROTOCOL` in the agent's `hooks.py`. Importing its package would take ten times as long."""
    path = os.path.join(os.path.dirname(__file__), name, "hooks.py")
    if not (name.isidentifier() and os.path.isfile(path)):
        return None
    module = type(sys)(f"{__package__}.{name}.hooks")
    module.__package__ = f"{__package__}.{name}"
    SourceFileLoader(module.__name__, path).exec_module(module)
    protocol: HookProtocol = module.PROTOCOL
    return protocol


def text_at(values: dict[str, Any], key: str) -> str:
    return value if isinstance(value := values.get(key), str) else ""


def lines_read(path: str, first: object, count: object) -> FileRead:
    """From a read tool's optional first line (from 1) and number of lines."""
    start = max(first, 1) if isinstance(first, int) else 1
    return FileRead(path, start, start + count - 1 if isinstance(count, int) else sys.maxsize)


def written(path: str, content: str) -> FileEdit:
    return FileEdit(path, lambda _: content)


def replaced(path: str, replacements: Sequence[tuple[str, str]]) -> FileEdit:
    """Each old text gives way to its new one, wherever it stands, or at another indent."""

    def apply(text: str) -> str:
        for old, new in replacements:
            if (old := old.replace("\r\n", "\n")) in text:
                text = text.replace(old, new) if old else text
                continue
            lines, sought = text.split("\n"), old.strip("\n").split("\n")
            if (at := find_lines(lines, sought)) >= 0:
                text = "\n".join([*lines[:at], new, *lines[at + len(sought) :]])
        return text

    return FileEdit(path, apply, [old for old, _ in replacements])


def find_lines(lines: list[str], sought: list[str], start: int = 0) -> int:
    """Where they first stand: as written, or else with other space around each. -1 if nowhere."""
    for clean in (str, str.strip):
        text, wanted = ("\n".join(["", *map(clean, one), ""]) for one in (lines[start:], sought))
        if (at := text.find(wanted)) >= 0:
            return start + text.count("\n", 0, at)
    return -1
