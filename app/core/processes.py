"""Running a program that may hang and start others, or that is to outlive its caller."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from .leash import ended_by
from .lock import Lock
from .system import git

# Only the caller can write to its input, so an end without the second line means that it is gone.
# The interrupt lets an agent end its own commands.
_TETHER = """\
read -r group; read -r _ && exit
[ "$group" ] && kill -s INT -- "-$group" && command -p sleep 1 && kill -s KILL -- "-$group"
command -p rm -rf -- "$1"
"""


class Finished(NamedTuple):
    code: int
    output: str
    complaint: str


class _Process(NamedTuple):
    pid: int
    parent: int
    group: int


def run(
    command: Sequence[str],
    seconds: float,
    environment: Mapping[str, str],
    *,
    stdin: str = "",
    folder: str | None = None,
    grace: float = 0,
    scratch: str | None = None,
) -> Finished:
    """Raises OSError or subprocess.TimeoutExpired, whose `output` has what was printed.

    With `grace`, a program that is late is interrupted first, and has that long to sum up.
    With `scratch`, the program and that folder go even if this process is killed meanwhile.
    """
    with (
        _tether(scratch) as tie,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            encoding="utf-8",
            errors="replace",
            # Without a terminal it cannot prompt, and its children can be ended with it.
            start_new_session=True,
        ) as child,
    ):
        try:
            tie(child.pid)
            with ended_by(lambda: _kill(child)):
                output, complaint = child.communicate(stdin, timeout=seconds)
        except subprocess.TimeoutExpired as late:
            if grace:
                late.output = _last_words(child, grace)
            raise
        finally:
            _kill(child)
    return Finished(child.returncode, output, complaint)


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
def _tether(scratch: str | None) -> Iterator[Callable[[int], object]]:
    """Yields what to call with the process group that is not to outlive this process."""
    if scratch is None:
        yield lambda _: None
        return
    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHER, "sh", os.path.abspath(scratch)],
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


def _last_words(child: subprocess.Popen[str], seconds: float) -> bytes:
    own = {child.pid}
    _signal(_stop_all(child) - own, signal.SIGKILL)
    _signal(own, signal.SIGINT)
    _signal(own, signal.SIGCONT)
    try:
        output, _ = child.communicate(timeout=seconds)
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    _signal(own, signal.SIGKILL)
    return output.encode()


def _kill(child: subprocess.Popen[str]) -> None:
    if child.returncode is None:
        _signal(_stop_all(child), signal.SIGKILL)


def _stop_all(child: subprocess.Popen[str]) -> set[int]:
    """Its process group and those below it: agents start each command in a session of its own."""
    groups: set[int] = set()
    found = {child.pid}
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        while found:
            groups |= found
            # What is stopped starts nothing new, and its children can still be traced to it.
            _signal(found, signal.SIGSTOP)
            table = list(_table())
            members = {one.pid for one in table if one.group in groups}
            found = {one.group for one in table if one.parent in members} - groups
    return groups


def _signal(groups: set[int], number: int) -> None:
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)


def _table() -> Iterator[_Process]:
    if sys.platform == "darwin":
        listed = subprocess.check_output(["/bin/ps", "-A", "-opid=", "-oppid=", "-opgid="])
        yield from (_Process(*map(int, line.split())) for line in listed.splitlines())
    else:
        for pid in filter(str.isdecimal, os.listdir("/proc")):
            with contextlib.suppress(OSError, ValueError):
                after_name = Path("/proc", pid, "stat").read_bytes().rpartition(b")")[2]
                _, parent, group, *_ = after_name.split()
                yield _Process(int(pid), int(parent), int(group))
