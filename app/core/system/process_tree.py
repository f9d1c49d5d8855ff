"""Finding and ending every process that a program started.

It imports nothing of ktw, since it also runs as a script after its caller has been killed.
"""

import contextlib
import os
import shutil
import signal
import sys


def stop_all(groups: set[int], marker: str = "") -> set[int]:
    """Suspends these process groups and those of their descendants, and returns them all.

    A process whose parent has gone is recognised by `marker`, a variable that it inherited.
    """
    stopped: set[int] = set()
    with contextlib.suppress(OSError):
        while True:
            stopped |= groups
            # A stopped process starts nothing new, and its children can still be traced to it.
            send(groups, signal.SIGSTOP)
            if not (groups := _groups_below(stopped, marker) - stopped):
                break
    return stopped


def send(groups: set[int], number: int) -> None:
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)


def _groups_below(groups: set[int], marker: str) -> set[int]:
    import psutil

    found = set()
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            process = psutil.Process(pid)
            parent = process.ppid()
            is_child = parent and os.getpgid(parent) in groups
            if is_child or (marker and marker in process.environ()):
                found.add(os.getpgid(pid))
    return found


def _clean_up(scratch: str, marker: str, group: str) -> None:
    send(stop_all({int(group)} if group else set(), marker), signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    _clean_up(*sys.argv[1:])
