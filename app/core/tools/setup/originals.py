"""Private copies of files that undo could not otherwise restore exactly.

No `.mcp.json`, `{}` and one with an empty list of servers all look alike once they have the entry.
"""

import contextlib
import os
from pathlib import Path

from pydantic import BaseModel, Field

from ...project.private import earlier_folders, name_for, private_folder
from ...system import atomic
from ...system.validation import validate_json


class OriginalFile(BaseModel):
    """A file's text before and after setup."""

    format: int = Field(default=1, le=1)
    before: str
    after: str


def _places(root: str, path: str) -> list[str]:
    """Where a copy may be. A new one is written to the first."""
    current = private_folder(root)
    earlier = [one.folder for one in earlier_folders(root, current) if one.home.folder == "."]
    return [os.path.join(one, "setup", f"{name_for(path)}.json") for one in (current, *earlier)]


def load(root: str, path: str) -> OriginalFile | None:
    place = next(filter(os.path.exists, _places(root, path)), "")
    if not place:
        return None
    return validate_json(OriginalFile, Path(place).read_bytes(), place, fix="remove the file")


def save(root: str, path: str, original: OriginalFile | None) -> None:
    if original:
        atomic.write(_places(root, path)[0], original.model_dump_json())
        return
    for place in _places(root, path):
        with contextlib.suppress(FileNotFoundError):
            os.remove(place)
