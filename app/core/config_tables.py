"""One table of a TOML config. Each is checked by its reader, so a fault stays in its feature."""

import os
import tomllib
from typing import TypeVar

import platformdirs
from pydantic import BaseModel, ValidationError

from .errors import BadInput
from .repo import files
from .validation import faults_of

_T = TypeVar("_T", bound=BaseModel)
_USER_TABLES = ("model", "profiles")


def user_config_path() -> str:
    return str(platformdirs.user_config_path("ktw") / "config.toml")


def read_table(path: str, name: str, shape: type[_T], *, within: str = os.sep) -> _T:
    if not os.path.lexists(path):
        return shape()
    try:
        tables = tomllib.loads(files.decode(files.read(path, [within]).data))
        if path == user_config_path() and (unknown := sorted(set(tables) - set(_USER_TABLES))):
            known = " and ".join(f"[{table}]" for table in _USER_TABLES)
            raise BadInput(f"{path}: {unknown[0]}: unknown key; the tables are {known}")
        return shape.model_validate(tables.get(name, {}))
    except ValidationError as error:
        unknown_key = f"unknown key; [{name}] takes {', '.join(shape.model_fields)}"
        raise BadInput(f"{path}: {faults_of(error, unknown_key=unknown_key, at=name)}") from None
    except (files.Unreadable, tomllib.TOMLDecodeError) as error:
        raise BadInput(f"{path}: {error}") from None
