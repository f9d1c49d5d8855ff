"""The user's files, with each fault as one line that names the file."""

import os
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ...system import files
from ...system.errors import BadInput
from ...system.text import shorten
from ...system.validation import faults_of

_T = TypeVar("_T")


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


def parse(shape: TypeAdapter[_T], text: str, name: object, cure: str) -> _T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        raise BadInput(f"{name}: {shorten(faults_of(error), 200)}; {cure}") from None
