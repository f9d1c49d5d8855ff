"""Writing the team's shared files into the repository."""

import contextlib
import os
from collections.abc import Mapping

from ..system import files, transaction
from ..system.errors import BadInput
from ..system.lock import folder_locked


def write(root: str, path: str, text: str, *, overwrite: bool = False) -> bool:
    """False if the file exists and may not be overwritten."""
    return bool(write_all(root, {path: text}, overwrite=overwrite))


def write_all(root: str, texts: Mapping[str, str], *, overwrite: bool = False) -> list[str]:
    """Durably, and all or none. Returns the paths written, which leave out files that exist."""
    contents = {path: text.encode() for path, text in texts.items()}
    for path, content in contents.items():
        if len(content) > files.MAX_FILE_BYTES:
            too_large = files.too_large(files.MAX_FILE_BYTES)
            raise BadInput(f"{os.path.join(root, path)} would be {too_large}")
        _check_inside(root, os.path.dirname(path))
    _make(root)
    with transaction.writing(root, map(os.path.dirname, contents)):
        new = [one for one in contents if overwrite or not os.path.lexists(os.path.join(root, one))]
        transaction.commit(root, {path: contents[path] for path in new})
    return new


def locked(root: str) -> contextlib.AbstractContextManager[bool]:
    """For a writer that decides by what `.ktw/` holds."""
    _check_inside(root, ".ktw")
    _make(folder := os.path.join(root, ".ktw"))
    return folder_locked(folder)


def _make(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder} could not be made: {error.strerror}") from None


def _check_inside(root: str, path: str) -> None:
    folder = os.path.join(root, path)
    if not files.is_within(os.path.realpath(folder), root):
        raise BadInput(f"{folder} leads out of the repository; make it a real folder")
