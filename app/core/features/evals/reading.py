"""Reading the files that a user names. An error is one line that names the file."""

import os
from pathlib import Path

from ...system import files
from ...system.errors import BadInput


def read_bytes(path: Path) -> bytes:
    try:
        return files.read(str(path), [os.sep]).data
    except files.Unreadable as error:
        raise BadInput(f"{path}: {error}") from None


def decode(data: bytes, name: object) -> str:
    try:
        return files.decode(data)
    except files.Unreadable as error:
        raise BadInput(f"{name}: {error}") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
