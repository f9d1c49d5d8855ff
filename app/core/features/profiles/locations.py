"""Where the files and locks of pins and sessions are. Light, as every start imports it."""

import contextlib
import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from ...model.labels import folded
from ...project.private import EarlierFolder, earlier_folders, name_for, private_folder
from ...system.errors import BadInput
from ...system.lock import Lock

FILE = "profiles.sqlite"
MANAGED_VARIABLE = "KTW_MANAGED_TOPIC"
RUNTIME_VARIABLE = "KTW_RUNTIME_DIR"
# Its holder may be waiting for a model to extract a handoff.
_TOPIC_LOCK_SECONDS = 120


def _runtime_folder(user: int) -> str:
    # Not $TMPDIR: every process must agree on it, and a socket's path is limited to 104 bytes.
    return os.path.join(os.environ.get(RUNTIME_VARIABLE) or "/tmp", f"ktw-{user}")


def make_runtime_folder() -> None:
    folder = _runtime_folder(os.getuid())
    if not os.path.isabs(folder):
        raise BadInput(f"${RUNTIME_VARIABLE} must be an absolute path")
    with contextlib.suppress(FileExistsError):
        os.makedirs(folder, 0o700)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise BadInput(f"{folder} is not a private folder of yours; remove it")


class ProfileLocations(NamedTuple):
    """The paths of one project's store, inbox, tmux socket and locks."""

    folder: str
    earlier: Sequence[EarlierFolder] = ()

    @property
    def database(self) -> str:
        return os.path.join(self.folder, FILE)

    @property
    def inbox(self) -> str:
        """Outside git's folder, which Codex's sandbox cannot write to."""
        return f"{_runtime_folder(os.getuid())}/{name_for(self.folder)}.inbox"

    @property
    def is_in_use(self) -> bool:
        earlier = (os.path.join(one.folder, FILE) for one in self.earlier)
        return any(map(os.path.exists, (self.database, self.inbox, *earlier)))

    def of_launch(self, launch: str) -> "ProfileLocations":
        """A session stays with the folder, and so the tmux server, that it was launched from."""
        places = (ProfileLocations(one.folder) for one in self.earlier)
        return next((one for one in places if os.path.isdir(one.launch_folder(launch))), self)

    def socket(self, user: int) -> str:
        """From the folder's inode: a moved repository keeps its sessions, and a copy gets none."""
        status = os.stat(self.folder)
        return f"{_runtime_folder(user)}/{status.st_dev}-{status.st_ino}.tmux"

    def launch_folder(self, launch: str) -> str:
        return os.path.join(self.of_launch(launch).folder, "launches", launch)

    def lock(self, topic: str, purpose: str = "session") -> Lock:
        path = os.path.join(self.folder, "locks", f"{name_for(folded(topic))}.{purpose}")
        return Lock(path, f"the {purpose} of {topic}", _TOPIC_LOCK_SECONDS)

    def orchestrator_lock(self) -> Lock:
        """Outside the repository, as opening the workbench writes nothing there."""
        return Lock(f"{_runtime_folder(os.getuid())}/{name_for(self.folder)}.orchestrator")


def locations_of(root: str) -> ProfileLocations:
    folder = private_folder(root)
    return ProfileLocations(folder, earlier_folders(root, folder))
