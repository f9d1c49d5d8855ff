"""A terminal for the real `ktw-tui`: a tmux server of its own, read by its screen."""

import os
import subprocess

from tests.sessions import eventually
from tests.support import BIN

# The shell outlives the program, to show how it ended.
_SHELL = 'trap : INT; "$0" "$@"; echo "exit code $?"; read line'


class Terminal:
    def __init__(self, socket, *arguments, size=(80, 24)):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", socket]
        command = ["sh", "-c", _SHELL, BIN / "ktw-tui", *arguments]
        self._run("new-session", "-d", f"-x{size[0]}", f"-y{size[1]}", *command)

    def _run(self, *arguments):
        # pytest loads readline, which exports a size of its own that `os.environ` does not show.
        options = {"env": os.environ, "capture_output": True, "text": True, "check": True}
        return subprocess.run([*self._tmux, *arguments], **options).stdout

    def screen(self):
        return self._run("capture-pane", "-p")

    def press(self, *keys):
        """Each is tmux's name for a key, or else text to type."""
        self._run("send-keys", *keys)

    def sees(self, *texts, but_not=None):
        def look():
            screen = self.screen()
            return all(text in screen for text in texts) and not (but_not and but_not in screen)

        eventually(look, lambda: f"wanted {texts}, but not {but_not!r}:\n{self.screen()}")

    def quit(self):
        self.press("C-q")
        self.sees("exit code 0")
