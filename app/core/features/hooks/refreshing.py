"""Starting the process that builds the hooks' table: one at a time, and only when it is due."""

from __future__ import annotations

import _thread
import fcntl
import os
import sys
import time

from ...system.folders import cache_folder
from .table import HookTable, hooks_folder, make_hooks_folder, nearest_with

OFF_VARIABLE = "KTW_HOOKS"
QUICK_SECONDS = 3
"""For how long after its start a hook may wait for a build. Agents give a hook five seconds."""
_POLL_SECONDS = 0.02
_RETRY_SECONDS = 60
_MIN_AGE_SECONDS = 120
_REST_PER_WORK = 20
"""Changes to code are found by age alone, which may take a twentieth of the time."""


def is_off() -> bool:
    return os.environ.get(OFF_VARIABLE) == "off"


def prepare(folder: str, seconds: float = 0) -> None:
    """For an agent that may soon start here. It waits so long at most, and never fails."""
    if not is_off() and (place := _place_of(folder)):
        refresh_if_due(table := HookTable(place))
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and _is_building(table):
            time.sleep(_POLL_SECONDS)


def table_to_answer_from(place: str) -> HookTable:
    """With what was just recorded, if a quick build can add that. It never waits for indexing."""
    if not (table := HookTable(place)).lacks_reasons:
        return table
    refresh_if_due(table)
    if table.head.get("seconds", 0) > QUICK_SECONDS or not (table.head or _was_indexed(place)):
        return table
    while _is_building(table) and _may_end_soon(table):
        time.sleep(_POLL_SECONDS)
    return HookTable(place)


def note_indexing(place: str) -> None:
    """From a build that has much to index, or waits for one who does. Hooks then go on."""
    os.truncate(lock_path(HookTable(place)), 1)


def _was_indexed(place: str) -> bool:
    return os.path.isdir(cache_folder(place))


def _is_building(table: HookTable) -> bool:
    from ...system.lock import is_taken

    return is_taken(lock_path(table))


def _may_end_soon(table: HookTable) -> bool:
    lock = os.stat(lock_path(table))
    return not lock.st_size and 0 <= time.time() - lock.st_mtime < QUICK_SECONDS


def follow_change(folder: str) -> None:
    """After records or handoffs were written, if hooks are in use here."""
    place = not is_off() and os.path.isdir(hooks_folder()) and _place_of(folder)
    if place and (table := HookTable(place)).head and table.is_outdated:
        refresh_if_due(table)


def _place_of(folder: str) -> str:
    try:
        return nearest_with(os.path.realpath(folder))
    except OSError:  # The current folder is gone.
        return ""


def refresh_if_due(table: HookTable) -> None:
    built, tried, now = _written_at(table.path), _written_at(lock_path(table)), time.time()
    if tried > built and 0 <= now - tried < _RETRY_SECONDS:  # It is running, or it failed.
        return
    rest = max(_MIN_AGE_SECONDS, _REST_PER_WORK * table.head.get("seconds", 0))
    if table.is_outdated or now - built > rest:
        try:
            _start(table)
        except OSError:
            return


def lock_path(table: HookTable) -> str:
    return f"{table.path}.lock"


def _written_at(path: str) -> float:
    return os.path.getmtime(path) if os.path.exists(path) else 0


def _start(table: HookTable) -> None:
    """As `processes.detach`, whose imports would double the time of a hook."""
    make_hooks_folder()
    with open(lock_path(table), "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        lock.truncate(0)
        os.utime(lock.name)
        # The child holds the lock as its input. An agent waits for all who hold its pipes.
        streams = [
            (os.POSIX_SPAWN_DUP2, lock.fileno(), 0),
            *((os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)),
        ]
        command = [sys.executable, "-P", "-m", f"{__package__}.building.background", table.place]
        child = os.posix_spawn(command[0], command, os.environ, file_actions=streams, setsid=True)
    _thread.start_new_thread(os.waitpid, (child, 0))
