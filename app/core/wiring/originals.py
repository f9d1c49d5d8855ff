"""What a file held before setup, where taking the entry out again would not tell.

No `.mcp.json`, `{}` and one with an empty list of servers all look alike once they have the entry.
"""

import contextlib
import os
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ..errors import BadInput
from ..repo import files
from ..repo.private import name_for, private_folder
from ..validation import faults_of


class Original(BaseModel):
    format: int = Field(default=1, le=1)
    before: str
    after: str


def _place(root: str, path: str) -> str:
    return os.path.join(private_folder(root), "setup", f"{name_for(path)}.json")


def recall(root: str, path: str) -> Original | None:
    place = _place(root, path)
    try:
        return Original.model_validate_json(Path(place).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise BadInput(f"{place}: {faults_of(error)}, or remove the file") from None


def keep(root: str, path: str, original: Original | None) -> None:
    if original:
        files.replace(_place(root, path), original.model_dump_json())
        return
    with contextlib.suppress(FileNotFoundError):
        os.remove(_place(root, path))
