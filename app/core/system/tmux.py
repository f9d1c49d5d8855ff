"""A private tmux server. Every call names its socket, and no user's text is ever an argument."""

import contextlib
import math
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
_LOOKED_AT = "@looked-at"
_FIELDS = (
    *("session_name", "pane_id", "pane_pid", "pane_dead", "pane_dead_status"),
    *("window_activity", _LOOKED_AT, "session_attached", "session_last_attached"),
    *("session_activity", "pane_title"),
)
_NO_SERVER = re.compile(r"no server running|no current target|no sessions|No such file or dir")
_EXITING = re.compile(r"server exited|lost server")
# tmux does not redraw the pane while it shows a message.
_MESSAGE_MILLISECONDS = "4000"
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
    looked_at: float
    """When it was last marked as seen, or had a client attached. Infinite while it has one."""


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
            name, pane, pid, dead, code, active, *looks, title = line.split("\t", len(_FIELDS) - 1)
            exit_code = int(code) if code else None
            found = pane, int(pid), dead == "1", exit_code, int(active), title
            panes.setdefault(name, TmuxPane(*found, _looked_at(*looks)))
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

    def paste(self, name: str, text: str) -> None:
        buffer = ("-b", os.urandom(8).hex())
        paste = ("paste-buffer", "-dpr", *buffer, "-t", f"={name}:")
        self._run("load-buffer", *buffer, "-", ";", *paste, stdin=text)

    def press_enter(self, name: str) -> None:
        # In copy mode, which scrolling starts, tmux would take the key itself.
        target = ("-t", f"={name}:")
        self._run("copy-mode", "-q", *target, ";", "send-keys", *target, "Enter")

    def mark_seen(self, name: str, now: float) -> None:
        self._run("set-option", "-t", f"={name}:", _LOOKED_AT, repr(now))

    def alert_others(self, name: str) -> None:
        """Tells those attached to other sessions that this one needs them, and rings their bell."""
        for client in self._run("list-clients", "-F", "#{client_tty} #S").splitlines():
            terminal, _, session = client.partition(" ")
            if session != name:
                text = f"{name} needs you; {LEAVE_KEY} leaves this session running"
                self._run("display-message", "-d", _MESSAGE_MILLISECONDS, "-c", terminal, text)
                with contextlib.suppress(OSError), open(terminal, "wb", opener=_no_tty) as file:
                    file.write(b"\a")

    def attach_command(self, name: str) -> list[str]:
        # Without TMUX it also attaches from inside the user's own tmux.
        return ["env", "-u", "TMUX", *self._program, "attach-session", "-t", f"={name}"]

    def _run(self, *arguments: str, stdin: str = "") -> str:
        # English messages, so that they can be matched. The agent gets its own environment.
        environment = os.environ | {"LC_MESSAGES": "C"}
        try:
            # A server exits with its last session, and a client that connects just then fails.
            for _ in range(3):
                done = processes.run(
                    [*self._program, *arguments], _SECONDS, environment, stdin=stdin, folder="/"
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


def _looked_at(marked: str, clients: str, attached_at: str, pressed_at: str) -> float:
    """The last key that a client pressed is the one to leave. tmux gives it in whole seconds."""
    left_at = int(pressed_at) + 1 if attached_at.strip("0") else 0
    return math.inf if int(clients) else max(float(marked or 0), left_at)


def _no_tty(path: str, _flags: int) -> int:
    """It must not become this process's terminal, nor block it."""
    return os.open(path, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
