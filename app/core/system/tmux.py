"""A private tmux server. Every call names its socket, and no user's text is ever an argument."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import processes
from .errors import BadInput

INSTALL = "tmux is not installed; install it with `apt install tmux` or `brew install tmux`"
LEAVE_KEY = "ctrl+\\"

_SECONDS = 10
_SIZE = ("-x", "80", "-y", "30")
_FIELDS = (
    *("session_name", "pane_id", "pane_pid", "pane_dead", "pane_dead_status"),
    *("window_activity", "pane_title"),
)
_NO_SERVER = re.compile(r"no server running|no current target|no sessions|No such file or dir")
_EXITING = re.compile(r"server exited|lost server")
_SCREENS_PER_CALL = 50


class TmuxFailed(BadInput):
    """tmux is missing, did not answer or reported an error."""


class TmuxPane(NamedTuple):
    """One pane, as tmux lists it."""

    id: str
    pid: int
    is_dead: bool
    exit_code: int | None
    active_at: int
    title: str


class Tmux:
    """The tmux server on one socket."""

    def __init__(self, socket: str) -> None:
        config = str(Path(__file__).with_suffix(".conf"))
        self._program = ["tmux", "-u", "-S", socket, "-f", config]

    def panes(self) -> dict[str, TmuxPane]:
        """The first one of each session, by the session's name."""
        try:
            listed = self._run("list-panes", "-a", "-F", "\t".join(f"#{{{f}}}" for f in _FIELDS))
        except TmuxFailed as error:
            if _NO_SERVER.search(str(error)):
                return {}
            raise
        panes: dict[str, TmuxPane] = {}
        for line in listed.split("\n")[:-1]:
            name, pane, pid, dead, code, active, title = line.split("\t", len(_FIELDS) - 1)
            exit_code = int(code) if code else None
            panes.setdefault(
                name, TmuxPane(pane, int(pid), dead == "1", exit_code, int(active), title)
            )
        return panes

    def screens(self, panes: Sequence[str]) -> list[str]:
        divider, screens = os.urandom(8).hex(), []
        for at in range(0, len(panes), _SCREENS_PER_CALL):
            commands = [
                word
                for pane in panes[at : at + _SCREENS_PER_CALL]
                for word in ("capture-pane", "-pe", "-t", pane, ";", "display", "-p", divider, ";")
            ]
            screens += self._run(*commands[:-1]).split(f"{divider}\n")[:-1]
        return screens

    def scrollback(self, pane: str) -> str:
        return self._run("capture-pane", "-pJ", "-S", "-200", "-t", pane)

    def start(self, name: str, command: Sequence[str]) -> None:
        self._run("new-session", "-d", "-s", name, *_SIZE, "--", *command)

    def kill(self, name: str) -> None:
        self._run("kill-session", "-t", f"={name}")

    def attach_command(self, name: str) -> list[str]:
        # Without TMUX it also attaches from inside the user's own tmux.
        return ["env", "-u", "TMUX", *self._program, "attach-session", "-t", f"={name}"]

    def _run(self, *arguments: str) -> str:
        # English messages, so that they can be matched. The agent gets its own environment.
        environment = os.environ | {"LC_MESSAGES": "C"}
        try:
            # A server exits with its last session, and a client that connects just then fails.
            for _ in range(3):
                done = processes.run(
                    [*self._program, *arguments], _SECONDS, environment, folder="/"
                )
                if not (done.code and _EXITING.search(done.stderr)):
                    break
        except FileNotFoundError:
            raise TmuxFailed(INSTALL) from None
        except subprocess.TimeoutExpired:
            raise TmuxFailed(f"tmux did not answer within {_SECONDS} seconds") from None
        except OSError as error:
            raise TmuxFailed(f"tmux could not be started: {error.strerror}") from None
        if done.code:
            raise TmuxFailed(f"tmux failed: {done.stderr.strip() or f'status {done.code}'}")
        return done.output
