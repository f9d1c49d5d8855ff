"""Finding and ending all that a program started.

It imports only the standard library, as it also runs as a script once the caller has been killed.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class _Process(NamedTuple):
    pid: int
    parent: int
    group: int


def stop_all(groups: set[int], marker: str = "") -> set[int]:
    """These process groups and those below them: agents give each command a session of its own.

    A process whose parent has gone is known by `marker`, a variable that it inherited.
    """
    stopped: set[int] = set()
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        while True:
            stopped |= groups
            # What is stopped starts nothing new, and its children can still be traced to it.
            send(groups, signal.SIGSTOP)
            table, marked = list(_table()), set(_marked(marker) if marker else ())
            members = {one.pid for one in table if one.group in stopped}
            below = (one for one in table if one.parent in members or one.pid in marked)
            if not (groups := {one.group for one in below} - stopped):
                break
    return stopped


def send(groups: set[int], number: int) -> None:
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


def _marked(marker: str) -> Iterator[int]:
    wanted = f"{marker}=".encode()
    if sys.platform == "darwin":
        listed = subprocess.check_output(["/bin/ps", "-AEww", "-opid=", "-ocommand="])
        yield from (int(line.split()[0]) for line in listed.splitlines() if wanted in line)
    else:
        for pid in filter(str.isdecimal, os.listdir("/proc")):
            with contextlib.suppress(OSError):
                if wanted in Path("/proc", pid, "environ").read_bytes():
                    yield int(pid)


def _clean_up(scratch: str, marker: str, group: str) -> None:
    send(stop_all({int(group)} if group else set(), marker), signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    _clean_up(*sys.argv[1:])
