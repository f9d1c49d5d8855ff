"""Gemini CLI's hook events, and the files that its tools read and edit.

It imports as little as `hook_events`.
"""

from __future__ import annotations

import os

from ..hook_events import (
    EDIT,
    READ,
    FileEdit,
    FileRead,
    HookEvent,
    HookProtocol,
    lines_read,
    replaced,
    text_at,
    written,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class GeminiHooks(HookProtocol):
    """Its events have names of their own, and it takes a refusal at the top of the answer."""

    def event(self, payload: dict[str, Any]) -> HookEvent | None:
        name = payload["hook_event_name"]
        if name == "BeforeAgent":
            return HookEvent(READ, payload)
        if name == "AfterTool":
            reads = self.reads(payload["tool_name"], payload["tool_input"])
            return HookEvent(READ, payload, reads=reads)
        if name == "BeforeTool":
            edits = self.edits(payload["tool_name"], payload["tool_input"])
            return HookEvent(EDIT, payload, edits=edits)
        if name != "SessionStart":
            return None
        # A resumed conversation has lost what it was told at its start.
        is_resumed = payload.get("source") == "resume"
        return super().event(payload | {"source": "clear"} if is_resumed else payload)

    def reads(self, tool: str, given: dict[str, Any]) -> list[FileRead]:
        if tool == "read_file":
            first, last = given.get("start_line") or 1, given.get("end_line")
            count = last - first + 1 if isinstance(first, int) and isinstance(last, int) else None
            return [lines_read(given["file_path"], first, count)]
        if tool == "read_many_files":
            return [FileRead(one) for one in given["include"] if isinstance(one, str)]
        if tool != "run_shell_command":
            return []
        from ..hook_shell import shell_reads

        reads = shell_reads(given["command"])
        for one in reads:
            one.path = os.path.join(text_at(given, "dir_path"), one.path)
        return reads

    def edits(self, tool: str, given: dict[str, Any]) -> list[FileEdit]:
        if tool == "write_file":
            return [written(given["file_path"], given["content"])]
        if tool == "replace":
            return [replaced(given["file_path"], [(given["old_string"], given["new_string"])])]
        return []

    def refusal(self, event: HookEvent, text: str) -> dict[str, Any]:
        return {"decision": "deny", "reason": text}


PROTOCOL = GeminiHooks()
