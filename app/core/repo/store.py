"""Writing the team's files into the repository."""

import contextlib
import os

from ..errors import BadInput
from . import files


def write(root: str, path: str, text: str, *, overwrite: bool = False) -> bool:
    """Durably, and whole or not at all. False if the file exists and may not be overwritten."""
    target = os.path.join(root, path)
    folder = os.path.dirname(target)
    if not files.is_within(os.path.realpath(folder), root):
        raise BadInput(f"{folder} leads out of the repository; make it a real folder")
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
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


def _sync(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
