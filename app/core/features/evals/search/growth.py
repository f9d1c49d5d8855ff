"""The file in which a dataset records how it was made."""

from typing import Literal

from pydantic import BaseModel, Field

from ....project.project import Project
from ....system import files
from ....system.errors import BadInput, Invalid
from ....system.validation import validate_json

GROWTH_FILE = ".ktw/dataset.json"

Mode = Literal["vocab", "identical"]


class Growth(BaseModel):
    """How a dataset was made, and which entries are copies."""

    format: int = Field(default=1, le=1)
    mode: Mode
    times: int
    seed: int
    copies: dict[str, list[str]]
    """By the id of each original entry, the ids of its copies."""


def growth_of(project: Project) -> Growth | None:
    path = project.absolute(GROWTH_FILE)
    try:
        return validate_json(Growth, files.read_text(path, [project.root]))
    except files.Missing:
        return None
    except (files.Unreadable, Invalid) as error:
        raise BadInput(f"{path}: {error}; make the dataset again with `ktw eval dataset`") from None
