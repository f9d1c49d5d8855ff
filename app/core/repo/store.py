"""Writing the team's files into the repository."""

import contextlib
import fcntl
import glob
import os
import time
from collections.abc import Iterator

from ..errors import BadInput
from . import files

_LEFTOVER_SECONDS = 60


def write(root: str, path: str, text: str, *, overwrite: bool = False) -> bool:
    """Durably, and whole or not at all. False if the file exists and may not be overwritten."""
    target = os.path.join(root, path)
    if len(text.encode()) > files.MAX_FILE_BYTES:
        raise BadInput(f"{target} would be {files.too_large(files.MAX_FILE_BYTES)}")
    folder = _folder(root, os.path.dirname(path))
    temporary = os.path.join(folder, f".ktw-{os.urandom(6).hex()}.tmp")
    try:
        _remove_leftovers(folder)
        with open(temporary, "x", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        try:
            (os.replace if overwrite else os.link)(temporary, target)
        except FileExistsError:
            return False
        _sync(folder)
    except OSError as error:
        raise BadInput(f"{target} could not be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
    return True


def locked(root: str) -> contextlib.AbstractContextManager[None]:
    return folder_locked(_folder(root, ".ktw"))


@contextlib.contextmanager
def folder_locked(folder: str) -> Iterator[None]:
    """One writer at a time, where the file system can lock. The lock ends with its process.

    It is on the folder itself: a lock file would be committed, and an agent's sandbox may not
    allow one anywhere else.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _folder(root: str, path: str) -> str:
    folder = os.path.join(root, path)
    if not files.is_within(os.path.realpath(folder), root):
        raise BadInput(f"{folder} leads out of the repository; make it a real folder")
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder} could not be made: {error.strerror}") from None
    return folder


def _remove_leftovers(folder: str) -> None:
    """Those of writers that were killed."""
    for name in glob.glob(".ktw-*.tmp", root_dir=folder):
        with contextlib.suppress(OSError):
            if time.time() - os.stat(os.path.join(folder, name)).st_mtime > _LEFTOVER_SECONDS:
                os.remove(os.path.join(folder, name))


def _sync(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
