"""The files that Codex's tools read and edit. It imports as little as `hook_events`."""

from __future__ import annotations

from ..hook_events import FileEdit, FileRead, HookProtocol, find_lines, written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CodexHooks(HookProtocol):
    """It reads through the shell, and edits with patches that have no line numbers."""

    def reads(self, tool: str, given: dict[str, Any]) -> list[FileRead]:
        if tool != "Bash":
            return []
        from ..hook_shell import shell_reads

        return shell_reads(given["command"])

    def edits(self, tool: str, given: dict[str, Any]) -> list[FileEdit]:
        if tool != "apply_patch":
            return []
        patch = given["command"].replace("\r\n", "\n").replace("\n*** End of File", "\n$")
        sections: list[tuple[str, str, list[str]]] = []
        for line in patch.split("\n"):
            action, is_header, path = line.partition(" File: ")
            if is_header and action in ("*** Add", "*** Update", "*** Delete"):
                sections.append((action, path.strip(), []))
            elif sections and not line.startswith("*** "):
                sections[-1][2].append(line)
        return [_edit(*one) for one in sections]


def _edit(action: str, path: str, body: list[str]) -> FileEdit:
    while body and not body[-1]:
        body.pop()
    if action == "*** Update":
        hunks = [one.split("\n") for one in "\n".join(["", *body]).split("\n@@") if one]
        old_texts = ["\n".join(_side(changes, "-")) for _, *changes in hunks if changes]
        return FileEdit(path, lambda text: _patched(text, hunks), old_texts)
    return written(path, "\n".join(line[1:] for line in body))


def _side(changes: list[str], sign: str) -> list[str]:
    return [line[1:] for line in changes if line[:1] in ("", " ", sign)]


def _patched(text: str, hunks: list[list[str]]) -> str:
    """Each hunk is sought after the one before it. A patch that does not fit changes nothing."""
    lines, at = text.removesuffix("\n").split("\n"), 0
    for heading, *changes in hunks:
        if heading.strip():
            if (found := find_lines(lines, [heading[1:]], at)) < 0:
                return text
            at = found + 1
        old, new = _side(changes, "-"), _side(changes, "+")
        if not old:
            lines += new
            continue
        start = max(len(lines) - len(old), at) if "$" in changes else at
        if (found := find_lines(lines, old, start)) < 0:
            return text
        lines[found : found + len(old)] = new
        at = found + len(new)
    return "\n".join(lines)


PROTOCOL = CodexHooks()
