"""One table of a TOML config. Each is checked by its reader, so a fault stays in its feature."""

import os
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..system.errors import BadInput
from ..system.validation import faults_of
from .config_files import read_tables

_T = TypeVar("_T", bound=BaseModel)


def read_table(path: str, name: str, shape: type[_T], *, within: str = os.sep) -> _T:
    try:
        return shape.model_validate(read_tables(path, within=within).get(name, {}))
    except ValidationError as error:
        unknown_key = f"unknown key; [{name}] takes {', '.join(shape.model_fields)}"
        raise BadInput(f"{path}: {faults_of(error, unknown_key=unknown_key, at=name)}") from None
