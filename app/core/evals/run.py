"""One run's folder, private or exported."""

import os
from pathlib import Path

from ..errors import BadInput
from ..lock import Lock
from ..repo import files
from .stored import MANIFEST, SAMPLES, STATUS, Manifest, Status

_CANCEL = "cancel"


class Run:
    def __init__(self, folder: str, *, within: str = "") -> None:
        """An exported run is given the repository, which none of its files may lead out of."""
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
            raise BadInput(f"{self.folder / SAMPLES} is missing, or is no file of this project")
        return path

    def lock(self) -> Lock:
        """Its runner's. It ends with the process, so no process id has to be trusted."""
        return Lock(str(self.folder / "lock"))

    def stored_status(self) -> Status:
        return Status.read(str(self.folder / STATUS), self._within)

    def status(self) -> Status:
        # Twice, as a runner may end, or another start, between the two looks.
        for _ in range(2):
            status = self.stored_status()
            if status.state != "running" or (self.is_private and self.lock().is_taken):
                return status
        status.state, status.reason = "interrupted", "its runner died"
        status.land(is_free=self.manifest.is_free)
        return status

    def save(self, status: Status) -> None:
        files.replace(str(self.folder / STATUS), status.text())

    def cancel(self) -> None:
        """Asks the runner, which answers within a moment."""
        if self.status().state != "running":
            raise BadInput(f"run {self.manifest.short_id} is not running")
        (self.folder / _CANCEL).touch()

    def forget_cancel(self) -> None:
        (self.folder / _CANCEL).unlink(missing_ok=True)

    @property
    def is_cancelled(self) -> bool:
        """Deleting the folder cancels too."""
        return (self.folder / _CANCEL).exists() or not (self.folder / MANIFEST).exists()
