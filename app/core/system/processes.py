"""Running a program with a time limit, or in the background."""

import contextlib
import importlib.util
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

# Only the caller writes to its input, so if that ends before a second line, the caller has died.
_WATCHDOG = 'read -r group; read -r _ || exec "$@" "$group"'
_POLL_SECONDS = 0.03


class ProcessResult(NamedTuple):
    """The exit code and output of a program that has ended."""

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

    With `grace`, a program that runs out of time gets SIGINT first, and that long to exit.
    With `scratch`, every process that it starts ends with it. If this process is killed, a watchdog
    ends them and removes that folder.
    With `until`, it is ended as soon as it has printed a line that matches.
    """
    marker = f"KTW_JOB_{os.urandom(8).hex()}" if scratch else ""
    with (
        _watchdog(scratch, marker) as guard,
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
            guard(child.pid)
            with on_cancel(kill):
                if until:
                    output, errors = _read_until(child, seconds, until, kill)
                else:
                    output, errors = child.communicate(stdin, timeout=seconds)
        except subprocess.TimeoutExpired as timeout:
            if grace:
                timeout.output = _interrupt(child, marker, grace)
            raise
        finally:
            kill()
    return ProcessResult(child.returncode, output, errors)


def detach(
    module: str, argument: str, lock: Lock, folder: str, log: IO[bytes] | int = subprocess.DEVNULL
) -> None:
    """Runs one of ktw's modules in a process that outlives the caller and holds its lock too."""
    child = subprocess.Popen(
        _module_command(module, argument),
        cwd=folder,
        env=git.environment(),
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        pass_fds=[lock.descriptor],
        start_new_session=True,
    )
    threading.Thread(target=child.wait, daemon=True).start()


def output_of(module: str, argument: str, stop: threading.Event) -> bytes | None:
    """Runs one of ktw's modules in a child process. None if that fails, or `stop` is set."""
    command, null = _module_command(module, argument), subprocess.DEVNULL
    with subprocess.Popen(command, stdin=null, stdout=subprocess.PIPE, stderr=null) as child:
        while not stop.is_set():
            with contextlib.suppress(subprocess.TimeoutExpired):
                output = child.communicate(timeout=0.1)[0]
                return None if child.returncode else output
        child.kill()
    return None


def _module_command(module: str, argument: str) -> list[str]:
    # -P: a module in the user's repository must not shadow one of ours.
    return [sys.executable, "-P", "-m", module, argument]


@contextlib.contextmanager
def _watchdog(scratch: str | None, marker: str) -> Iterator[Callable[[int], object]]:
    """Yields a function that takes the process group which must not outlive this process."""
    if scratch is None:
        yield lambda _: None
        return
    clean_up = [sys.executable, "-P", "-S", process_tree.__file__, os.path.abspath(scratch), marker]
    psutil = importlib.util.find_spec("psutil")
    assert psutil and psutil.origin
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, "sh", *clean_up],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PYTHONPATH": os.path.dirname(os.path.dirname(psutil.origin))},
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


def _read_until(
    child: subprocess.Popen[str], seconds: float, until: re.Pattern[bytes], kill: Callable[[], None]
) -> tuple[str, str]:
    deadline, searched = time.monotonic() + seconds, 0
    while True:
        try:
            return child.communicate(timeout=_POLL_SECONDS)
        except subprocess.TimeoutExpired as timeout:
            if time.monotonic() >= deadline:
                raise
            printed = timeout.output or b""
            if until.search(printed, searched):
                kill()
            searched = printed.rfind(b"\n") + 1


def _interrupt(child: subprocess.Popen[str], marker: str, seconds: float) -> bytes:
    own = {child.pid}
    send(stop_all(own, marker) - own, signal.SIGKILL)
    send(own, signal.SIGINT)
    send(own, signal.SIGCONT)
    try:
        output, _ = child.communicate(timeout=seconds)
    except subprocess.TimeoutExpired as timeout:
        return timeout.stdout or b""
    send(own, signal.SIGKILL)
    return output.encode()


def _kill(child: subprocess.Popen[str], marker: str) -> None:
    running = {child.pid} if child.returncode is None else set()
    if running or marker:
        send(stop_all(running, marker), signal.SIGKILL)
