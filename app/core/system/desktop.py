"""Starting the user's editor, and copying to the clipboard."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Mapping

from .errors import BadInput

_GOTO_EDITORS = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON_EDITORS = ("subl", "zed", "hx", "helix", "micro")
_LINE_FLAG_EDITORS = ("idea", "pycharm", "goland", "webstorm", "clion", "kate", "mate")
CLIPBOARD_TOOLS = (
    ("pbcopy",),
    ("wl-copy",),
    ("xclip", "-selection", "clipboard"),
    ("xsel", "--clipboard", "--input"),
    ("clip.exe",),
)


def editor_command(environment: Mapping[str, str], path: str, line: int) -> list[str]:
    """`path` is absolute, so it is never taken for a flag. No shell is involved. Line 0 is none."""
    setting = environment.get("EDITOR", "").strip() or environment.get("VISUAL", "").strip()
    try:
        command = shlex.split(setting or "vi")
    except ValueError as error:
        raise BadInput(f"$EDITOR cannot be read ({error}); check its quotes") from None
    if shutil.which(command[0], path=environment.get("PATH")) is None:
        raise BadInput(f"the editor {command[0]!r} was not found; set $EDITOR")
    name = os.path.basename(command[0])
    if not line:
        return [*command, path]
    if name in _GOTO_EDITORS:
        return [*command, "--goto", f"{path}:{line}"]
    if name in _COLON_EDITORS:
        return [*command, f"{path}:{line}"]
    if name in _LINE_FLAG_EDITORS:
        return [*command, "--line", str(line), path]
    return [*command, f"+{line}", path]


def run_in_terminal(command: list[str]) -> str:
    """Returns what went wrong, or "". It never raises: the caller has given up the terminal."""
    # Ctrl+C is meant for that program. Unlike ignoring it, a handler is not inherited.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"{command[0]} could not be started: {error.strerror}"
    finally:
        signal.signal(signal.SIGINT, handler)
    return f"{command[0]} exited with status {code}" if code > 0 else ""


def copy_with_system_tool(text: str) -> bool:
    """True only if a tool confirmed it."""
    null = subprocess.DEVNULL
    for command in CLIPBOARD_TOOLS:
        try:
            subprocess.run(
                command, input=text.encode(), stdout=null, stderr=null, timeout=2, check=True
            )
        except (OSError, subprocess.SubprocessError):
            continue
        return True
    return False
