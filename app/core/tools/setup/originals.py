"""What a file held before setup, where taking the entry out again would not tell.

No `.mcp.json`, `{}` and one with an empty list of servers all look alike once they have the entry.
"""

import contextlib
import os
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ...project.private import earlier_folders, name_for, private_folder
from ...system import files
from ...system.errors import BadInput
from ...system.validation import faults_of


class OriginalFile(BaseModel):
    format: int = Field(default=1, le=1)
    before: str
    after: str


def _places(root: str, path: str) -> list[str]:
    """First the one for a new original."""
    current = private_folder(root)
    earlier = [one.folder for one in earlier_folders(root, current) if one.home.folder == "."]
    return [os.path.join(one, "setup", f"{name_for(path)}.json") for one in (current, *earlier)]


def recall(root: str, path: str) -> OriginalFile | None:
    place = next(filter(os.path.exists, _places(root, path)), "")
    if not place:
        return None
    try:
        return OriginalFile.model_validate_json(Path(place).read_bytes())
    except ValidationError as error:
        raise BadInput(f"{place}: {faults_of(error)}, or remove the file") from None


def keep(root: str, path: str, original: OriginalFile | None) -> None:
    if original:
        files.replace(_places(root, path)[0], original.model_dump_json())
        return
    for place in _places(root, path):
        with contextlib.suppress(FileNotFoundError):
            os.remove(place)
