"""Where a project's private files and locks are. Light, as the TUI asks at every start."""

import contextlib
import fcntl
import hashlib
import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import BadInput
from ..repo import git

MANAGED_VARIABLE = "KTW_MANAGED_TOPIC"
RUNTIME_VARIABLE = "KTW_RUNTIME_DIR"


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def private_folder(root: str) -> str:
    if not (found := git.run(root, "rev-parse", "--git-common-dir", "--show-prefix")):
        if git.toplevel(root):
            raise BadInput(f"git cannot read {root}, which holds the pins; try `git status` there")
        import platformdirs

        return str(platformdirs.user_state_path("ktw") / "projects" / _digest(root))
    common, prefix, _ = found.rsplit("\n", 2)
    inner = ("projects", _digest(prefix)) if prefix else ()
    return os.path.realpath(os.path.join(root, common, "ktw", *inner))


def _runtime_folder(user: int) -> str:
    # Not $TMPDIR: every process must agree on it, and a socket's path is limited to 104 bytes.
    return os.path.join(os.environ.get(RUNTIME_VARIABLE) or "/tmp", f"ktw-{user}")


def make_runtime_folder() -> None:
    folder = _runtime_folder(os.getuid())
    with contextlib.suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise BadInput(f"{folder} is not a private folder of yours; remove it")


class Lock:
    """Ends with its process at the latest."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: int | None = None

    def take(self, *, wait: bool = False) -> bool:
        if self._descriptor is None:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            descriptor = os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o666)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                os.close(descriptor)
                return False
            self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    @contextlib.contextmanager
    def held(self, *, wait: bool) -> Iterator[bool]:
        try:
            yield self.take(wait=wait)
        finally:
            self.release()

    @property
    def is_held(self) -> bool:
        return self._descriptor is not None

    @property
    def is_taken(self) -> bool:
        """By anyone."""
        try:
            with open(self._path, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


class Locations(NamedTuple):
    folder: str

    @property
    def database(self) -> str:
        return os.path.join(self.folder, "profiles.sqlite")

    @property
    def inbox(self) -> str:
        """Outside git's folder, which Codex's sandbox cannot write to."""
        return f"{_runtime_folder(os.getuid())}/{_digest(self.folder)}.inbox"

    @property
    def is_in_use(self) -> bool:
        return os.path.exists(self.database) or os.path.exists(self.inbox)

    def socket(self, user: int) -> str:
        """From the folder's inode: a moved repository keeps its sessions, and a copy gets none."""
        status = os.stat(self.folder)
        return f"{_runtime_folder(user)}/{status.st_dev}-{status.st_ino}.tmux"

    def launch_folder(self, launch: str) -> str:
        return os.path.join(self.folder, "launches", launch)

    def lock(self, topic: str, purpose: str = "session") -> Lock:
        return Lock(os.path.join(self.folder, "locks", f"{_digest(topic.casefold())}.{purpose}"))

    def lease(self) -> Lock:
        """The orchestrator's. Outside the repository, as opening the TUI writes nothing there."""
        return Lock(f"{_runtime_folder(os.getuid())}/{_digest(self.folder)}.orchestrator")
