"""A program in a pseudo-terminal, timed from outside by the bytes that it writes."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

_SIZE = (40, 120)
_TIMEOUT_SECONDS = 300
_EMPTY_SOURCE = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
EMPTY_APP = [sys.executable, "-c", _EMPTY_SOURCE]


class Terminal:
    def __init__(self, command: list[str]) -> None:
        self._fd, program_end = pty.openpty()
        fcntl.ioctl(program_end, termios.TIOCSWINSZ, struct.pack("HHHH", *_SIZE, 0, 0))
        self._started = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            stdin=program_end,
            stdout=program_end,
            stderr=program_end,
            env=os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
        )
        os.close(program_end)

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, keys: str) -> None:
        self._started = time.perf_counter()
        os.write(self._fd, keys.encode())

    def seconds_until(self, text: str) -> float:
        """From the start, or from the last `send`."""
        seen = b""
        while text.encode() not in seen:
            if time.perf_counter() - self._started > _TIMEOUT_SECONDS:
                self._process.kill()
                raise TimeoutError(f"{text!r} never appeared")
            seen = seen[-200:] + self._read(0.5)
        return time.perf_counter() - self._started

    def drain(self, seconds: float) -> None:
        """Discard output for that long, and then until none is waiting."""
        until = time.perf_counter() + seconds
        while self._read(max(until - time.perf_counter(), 0.005)) or time.perf_counter() < until:
            pass

    def _read(self, seconds: float) -> bytes:
        return os.read(self._fd, 1 << 16) if select.select([self._fd], [], [], seconds)[0] else b""

    def megabytes(self, measure: str) -> float:
        with open(f"/proc/{self._process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(measure)) / 1000

    def quit(self) -> None:
        self.send("\x11")
        try:
            while self._process.poll() is None:
                self._read(0.05)
        except OSError:
            self._process.wait()
        os.close(self._fd)


def workbench(family: Path) -> Terminal:
    """In Search, and not where the last one was left."""
    return Terminal([str(Path(sys.executable).parent / "ktw-tui"), str(family), "--pane=search"])
