"""Validating one table of a config file, so that an error disables only its own feature."""

import os
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel, create_model

from ..system.validation import validate
from .config_files import read_tables

_T = TypeVar("_T", bound=BaseModel)


def read_table(path: str, name: str, shape: type[_T], *, within: str = os.sep) -> _T:
    table = {name: read_tables(path, within=within).get(name, {})}
    return cast(_T, getattr(validate(_holder(name, shape), table, path), name))


@cache
def _holder(name: str, shape: type[BaseModel]) -> type[BaseModel]:
    """With it, an error names its key from the top of the file."""
    return create_model("Config", **cast(dict[str, Any], {name: (shape, ...)}))
