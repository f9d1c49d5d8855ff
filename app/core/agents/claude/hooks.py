"""The files that Claude Code's tools read and edit. It imports as little as `hook_events`."""

from __future__ import annotations

from ..hook_events import FileEdit, FileRead, HookProtocol, lines_read, replaced, written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ClaudeHooks(HookProtocol):
    """It has tools of its own for files, and may also read through the shell."""

    def reads(self, tool: str, given: dict[str, Any]) -> list[FileRead]:
        if tool == "Read":
            return [lines_read(given["file_path"], given.get("offset"), given.get("limit"))]
        if tool == "Bash":
            from ..hook_shell import shell_reads

            return shell_reads(given["command"])
        return []

    def edits(self, tool: str, given: dict[str, Any]) -> list[FileEdit]:
        if tool == "Write":
            return [written(given["file_path"], given["content"])]
        if tool in ("Edit", "MultiEdit"):
            pairs = [(one["old_string"], one["new_string"]) for one in given.get("edits", [given])]
            return [replaced(given["file_path"], pairs)]
        return []


PROTOCOL = ClaudeHooks()
