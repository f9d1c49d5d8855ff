"""One run's folder, private or exported."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ....system import atomic, files
from ....system.errors import BadInput
from ....system.lock import Lock
from .manifest import MANIFEST, SAMPLES, STATUS, Manifest, RunStatus

_CANCEL = "cancel"
_FULL_BELOW_BYTES = 1_000_000


@contextlib.contextmanager
def saving(folder: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.strerror or error}{f' ({error.filename})' * bool(error.filename)}"
        raise BadInput(f"the run could not be saved in {folder}: {cause}") from None


class EvalRun:
    """The folder of one run: its files, its lock and its cancel request."""

    def __init__(self, folder: str, *, within: str = "") -> None:
        """For an exported run, `within` is the repository. No symlink may lead out of it."""
        self.folder, self.is_private = Path(folder), not within
        self._within = within or os.path.realpath(folder)
        self._manifest: Manifest | None = None

    @property
    def manifest(self) -> Manifest:
        if self._manifest is None:
            self._manifest = Manifest.read(str(self.folder / MANIFEST), self._within)
        return self._manifest

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"

    @property
    def samples(self) -> str:
        path = os.path.realpath(self.folder / SAMPLES)
        if not (files.is_within(path, self._within) and os.path.isfile(path)):
            raise BadInput(f"{self.folder / SAMPLES} is missing, or is not a file of this project")
        return path

    @property
    def is_status_current(self) -> bool:
        """A runner writes the status last. Git writes an export's files in its own order."""
        try:
            samples, status = (os.stat(self.folder / name) for name in (SAMPLES, STATUS))
        except OSError:
            return False
        return self.is_private and samples.st_ctime_ns < status.st_mtime_ns

    def lock(self) -> Lock:
        """Held by the runner. It ends with the process, so no process id has to be trusted."""
        return Lock(str(self.folder / "lock"))

    def stored_status(self) -> RunStatus:
        return RunStatus.read(str(self.folder / STATUS), self._within)

    def status(self) -> RunStatus:
        # Twice, as a runner may end, or another start, between the two checks.
        for _ in range(2):
            status = self.stored_status()
            if status.state != "running" or (self.is_private and self.lock().is_taken):
                return status
        status.state, status.reason = "interrupted", self._why_interrupted()
        status.clear_running(is_free=self.manifest.is_free)
        return status

    def _why_interrupted(self) -> str:
        """A runner that cannot write cannot say so either."""
        with contextlib.suppress(OSError):
            if self.is_private and not os.access(self.folder, os.W_OK):
                return "its folder is read-only"
            if self.is_private and shutil.disk_usage(self.folder).free < _FULL_BELOW_BYTES:
                return "the disk is full"
        return "its process ended unexpectedly"

    def save(self, status: RunStatus) -> None:
        atomic.write(str(self.folder / STATUS), status.text())

    def cancel(self) -> None:
        """Asks the runner to stop, which it does within a moment."""
        if self.status().state != "running":
            raise BadInput(f"run {self.manifest.short_id} is not running")
        with saving(self.folder):
            (self.folder / _CANCEL).touch()

    def forget_cancel(self) -> None:
        (self.folder / _CANCEL).unlink(missing_ok=True)

    @property
    def is_cancelled(self) -> bool:
        """Deleting the folder cancels too."""
        return (self.folder / _CANCEL).exists() or not (self.folder / MANIFEST).exists()
