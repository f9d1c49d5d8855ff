"""Running a program that may hang and start others, or that is to outlive its caller."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import IO, NamedTuple

from . import git, process_tree
from .cancellation import on_cancel
from .lock import Lock
from .process_tree import send, stop_all

# Only the caller can write to its input, so an end without the second line means that it is gone.
_TETHER = 'read -r group; read -r _ || exec "$@" "$group"'
_POLL_SECONDS = 0.03


class ProcessResult(NamedTuple):
    code: int
    output: str
    stderr: str


def run(
    command: Sequence[str],
    seconds: float,
    environment: Mapping[str, str],
    *,
    stdin: str = "",
    folder: str | None = None,
    grace: float = 0,
    scratch: str | None = None,
    until: re.Pattern[bytes] | None = None,
) -> ProcessResult:
    """Raises OSError or subprocess.TimeoutExpired, whose `output` has what was printed.

    With `grace`, a program that is late is interrupted first, and has that long to sum up.
    With `scratch`, nothing that it starts outlives it, and all of that and the folder go even if
    this process is killed meanwhile.
    With `until`, it is ended as soon as it has printed a line that matches.
    """
    marker = f"KTW_JOB_{os.urandom(8).hex()}" if scratch else ""
    with (
        _tether(scratch, marker) as tie,
        _input_file(stdin) if until else contextlib.nullcontext(subprocess.PIPE) as source,
        subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={**environment, marker: "1"} if marker else environment,
            encoding="utf-8",
            errors="replace",
            # Without a terminal it cannot prompt, and its children can be ended with it.
            start_new_session=True,
        ) as child,
    ):
        kill = partial(_kill, child, marker)
        try:
            tie(child.pid)
            with on_cancel(kill):
                if until:
                    output, complaint = _watch(child, seconds, until, kill)
                else:
                    output, complaint = child.communicate(stdin, timeout=seconds)
        except subprocess.TimeoutExpired as late:
            if grace:
                late.output = _last_words(child, marker, grace)
            raise
        finally:
            kill()
    return ProcessResult(child.returncode, output, complaint)


def detach(
    module: str, argument: str, lock: Lock, folder: str, log: IO[bytes] | int = subprocess.DEVNULL
) -> None:
    """One of our modules, in a process that outlives the caller and holds its lock too."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", module, argument],
        cwd=folder,
        env=git.environment(),
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        pass_fds=[lock.descriptor],
        start_new_session=True,
    )
    threading.Thread(target=child.wait, daemon=True).start()


@contextlib.contextmanager
def _tether(scratch: str | None, marker: str) -> Iterator[Callable[[int], object]]:
    """Yields what to call with the process group that is not to outlive this process."""
    if scratch is None:
        yield lambda _: None
        return
    clean_up = [sys.executable, "-I", "-S", process_tree.__file__, os.path.abspath(scratch), marker]
    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHER, "sh", *clean_up],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={},
        start_new_session=True,
    ) as watcher:
        pipe = watcher.stdin
        assert pipe
        try:
            yield lambda group: pipe.write(b"%d\n" % group)
        finally:
            watcher.communicate(b"\n\n")


@contextlib.contextmanager
def _input_file(text: str) -> Iterator[int]:
    """Not a pipe, which `communicate` stops feeding after its first time-out."""
    with tempfile.TemporaryFile() as file:
        file.write(text.encode(errors="replace"))
        file.seek(0)
        yield file.fileno()


def _watch(
    child: subprocess.Popen[str], seconds: float, until: re.Pattern[bytes], kill: Callable[[], None]
) -> tuple[str, str]:
    deadline, searched = time.monotonic() + seconds, 0
    while True:
        try:
            return child.communicate(timeout=_POLL_SECONDS)
        except subprocess.TimeoutExpired as late:
            if time.monotonic() >= deadline:
                raise
            printed = late.output or b""
            if until.search(printed, searched):
                kill()
            searched = printed.rfind(b"\n") + 1


def _last_words(child: subprocess.Popen[str], marker: str, seconds: float) -> bytes:
    own = {child.pid}
    send(stop_all(own, marker) - own, signal.SIGKILL)
    send(own, signal.SIGINT)
    send(own, signal.SIGCONT)
    try:
        output, _ = child.communicate(timeout=seconds)
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    send(own, signal.SIGKILL)
    return output.encode()


def _kill(child: subprocess.Popen[str], marker: str) -> None:
    running = {child.pid} if child.returncode is None else set()
    if running or marker:
        send(stop_all(running, marker), signal.SIGKILL)
