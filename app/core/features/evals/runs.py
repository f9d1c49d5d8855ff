"""Finding a project's runs: its own, and those that were exported into it."""

import contextlib
import os
from typing import Literal, NamedTuple

from ...project import data_roots
from ...system import files, git
from ...system.errors import BadInput, NotFound
from ...system.git import sparse
from ...system.text import counted
from . import pacing
from .scoring.results import RunResults
from .storage.folders import EXPORTS, runs_folders
from .storage.manifest import SAMPLES, STATUS, Manifest, RunStatus
from .storage.run import EvalRun

LAST = "last"
_SHORTEST_ID = 4


class RunInfo(NamedTuple):
    """A run with its manifest and its current status."""

    run: EvalRun
    manifest: Manifest
    status: RunStatus
    export: Literal["", "exported", "export out of date"] = ""

    @property
    def budget(self) -> float | None:
        return self.status.settings(self.manifest).budget

    @property
    def is_out_of_budget(self) -> bool:
        budget, status = self.budget, self.status
        return budget is not None and pacing.is_spent(budget, status.counts, status.dropped_cost)

    @property
    def is_running(self) -> bool:
        return self.status.state == "running"

    def recounted(self, results: RunResults) -> "RunInfo":
        """With the counts of the samples themselves. The status may lag, or samples may be lost."""
        status = self.status.model_copy(update={"counts": results.tally.counts})
        if status.state == "finished":
            status.passed = all(check.holds for check in results.checks())
            if (lost := self.manifest.total - status.counts.done) > 0:
                status.reason = f"{SAMPLES} has lost {counted(lost, 'sample')}"
        return self._replace(status=status)


class RunListing(NamedTuple):
    """A project's runs, newest first, and an error for each that cannot be read."""

    runs: list[RunInfo]
    faults: list[str]


class RunStore:
    """Lists a project's runs. One that has not changed costs only two `stat` calls."""

    def __init__(self, root: str) -> None:
        self._private = runs_folders(root)
        self.root, self.folder = root, self._private[0]
        self._roots = data_roots.team_roots(root)
        self._known: dict[str, tuple[object, RunInfo]] = {}
        self._copies: tuple[object, list[str], list[str]] = (None, [], [])

    def listing(self) -> RunListing:
        found: dict[str, RunInfo] = {}
        copies, faults = self._outside_the_checkout()
        exports = [(copy, copy) for copy in copies]
        exports += [(os.path.join(root, EXPORTS), root) for root in reversed(self._roots)]
        for parent, within in (*exports, *((folder, "") for folder in self._private)):
            for name in _folders_in(parent):
                try:
                    one = self._info(os.path.join(parent, name), within)
                except BadInput as error:
                    faults.append(str(error))
                    continue
                if exported := one if within else found.get(one.manifest.id):
                    is_current = _progress(exported.status) == _progress(one.status)
                    one = one._replace(export="exported" if is_current else "export out of date")
                found[one.manifest.id] = one
        newest_first = sorted(found.values(), key=lambda s: s.manifest.created_at, reverse=True)
        return RunListing(newest_first, faults)

    def _outside_the_checkout(self) -> tuple[list[str], list[str]]:
        """Copies of the exports that a sparse checkout leaves out, and any errors."""
        top = git.toplevel(self.root)
        if (stamp := top and sparse.index_stamp(top)) != self._copies[0]:
            copies: list[str] = []
            faults = []
            for folder in (os.path.join(root, EXPORTS) for root in self._roots):
                try:
                    copies += filter(None, [sparse.copy_of(folder, self.root)])
                except files.Unreadable as error:
                    faults.append(f"{folder}: {error}")
            self._copies = stamp, copies, faults
        return self._copies[1], list(self._copies[2])

    def _info(self, folder: str, within: str) -> RunInfo:
        stamp = [_stamp(os.path.join(folder, name)) for name in (STATUS, SAMPLES)]
        before, known = self._known.get(folder, (None, None))
        if known and stamp == before and not known.is_running:
            return known
        run = known.run if known and not within else EvalRun(folder, within=within)
        info = RunInfo(run, run.manifest, run.status())
        # The last samples of an interrupted run may have come after its last status.
        is_trusted = info.status.state != "interrupted" and run.is_status_current
        if not (info.is_running or is_trusted):
            results = RunResults(run)
            with contextlib.suppress(BadInput):  # Whoever opens the run is told why.
                results.read()
            info = info.recounted(results)
        self._known[folder] = stamp, info
        return info

    def named(self, name: str) -> RunInfo:
        """By its id, the start of that, or `last`."""
        runs, faults = self.listing()
        start = name.strip().lower()
        if start == LAST:
            found = runs[:1]
        elif len(start) < _SHORTEST_ID:
            raise BadInput(f"give at least {_SHORTEST_ID} characters of a run's id, or `{LAST}`")
        else:
            found = [one for one in runs if one.manifest.id.startswith(start)]
        if len(found) > 1:
            raise BadInput(f"{name!r} matches {len(found)} runs; give more of the id")
        if found:
            return found[0]
        if fault := next((fault for fault in faults if f"{os.sep}{start}" in fault), None):
            raise BadInput(fault)
        raise NotFound(f"there is no run {name!r}; `ktw eval list` shows them")


def _progress(status: RunStatus) -> object:
    return status.state, status.counts.done, status.retried


def _folders_in(parent: str) -> list[str]:
    try:
        with os.scandir(parent) as found:
            return sorted(one.name for one in found if one.is_dir() and one.name[0] != ".")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise BadInput(f"{parent} cannot be read: {error.strerror}") from None


def _stamp(path: str) -> object:
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_ctime_ns
    return None
