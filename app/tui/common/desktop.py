"""Handing things to the user's editor or clipboard, and the terminal to another program."""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App, SuspendNotSupported

from ...core.index.workspace import Workspace
from ...core.system import desktop
from ...core.system.errors import BadInput, KtwError
from ...core.system.text import printable
from . import keys, toasts
from .jobs import DebouncedWorker


class Desktop:
    """Opens the editor, copies to the clipboard, and lends the terminal to a program."""

    def __init__(self, app: App[None], workspace: Workspace, edited: Callable[[], None]) -> None:
        """`edited` is called when the editor has exited."""
        self._app, self._workspace, self._edited = app, workspace, edited
        self._warn = warn = partial(toasts.warn, app)
        self._edits = DebouncedWorker(app, "edit", self._edit, warn)
        self._hand_overs = DebouncedWorker(app, "hand over", self._hand_over, warn)
        self._copies = DebouncedWorker(app, "copy", self._copied, warn)

    def edit_entry(self, entry: str) -> None:
        self._edits.request(partial(self._locate, entry))

    def edit_file(self, path: str, line: int) -> None:
        self._edits.request(lambda: (path, line))

    def hand_over(self, command: Callable[[], list[str]]) -> None:
        self._hand_overs.request(command)

    def copy(self, text: str) -> None:
        self._copies.request(lambda: (text, desktop.copy_with_system_tool(text)))

    def _locate(self, entry: str) -> tuple[str, int]:
        hit = self._workspace.entry(entry).hit
        if hit.commit:
            raise BadInput(
                f"A commit has no file to edit. Press {keys.key('code')} to open its files"
            )
        return hit.path, hit.line

    def _edit(self, place: tuple[str, int]) -> None:
        path, line = self._workspace.project.absolute(place[0]), max(place[1], 1)
        try:
            failure = _run(self._app, desktop.editor_command(os.environ, path, line))
        except KtwError as error:
            failure = str(error)
        if failure:
            self._warn(f"{failure}. Open it yourself: {path}:{line}")
        self._edited()

    def _hand_over(self, command: list[str]) -> None:
        if failure := _run(self._app, command):
            self._warn(failure)

    def _copied(self, result: tuple[str, bool]) -> None:
        text, confirmed = result
        # Over SSH only the terminal can reach the user's clipboard, and it never answers.
        self._app.copy_to_clipboard(text)
        self._app.clear_notifications()
        title = "Copied" if confirmed else "No clipboard tool; asked the terminal to copy"
        self._app.notify(printable(text), title=title, timeout=3 if confirmed else 15, markup=False)


def edited_text(app: App[None], text: str) -> tuple[str, str]:
    """The text as the user's editor left it, and what went wrong or ""."""
    try:
        with tempfile.TemporaryDirectory(prefix="ktw-") as folder:
            path = Path(folder, "text.md")
            path.write_text(text, "utf-8")
            failure = _run(app, desktop.editor_command(os.environ, str(path), 0))
            return path.read_text("utf-8-sig", "replace").rstrip(), failure
    except (KtwError, OSError) as error:
        return text, str(error)


def _run(app: App[None], command: list[str]) -> str:
    try:
        with app.suspend():
            return desktop.run_in_terminal(command)
    except SuspendNotSupported:
        return "another program cannot be started from this terminal"
