"""Reading config files as TOML, without the cost of importing pydantic."""

import os
from typing import Any

import platformdirs

from ..system import files
from ..system.errors import BadInput
from ..system.git import sparse
from ..system.parsing import parse_toml

_USER_TABLES = ("keys", "model", "prices", "profiles")


def user_config_path() -> str:
    return str(platformdirs.user_config_path("ktw") / "config.toml")


def read_tables(path: str, *, within: str = os.sep) -> dict[str, Any]:
    if not (os.path.lexists(path) or (within != os.sep and sparse.absent_at(path))):
        return {}
    try:
        tables = parse_toml(sparse.read_text(path, [within], files.MAX_CONFIG_BYTES), path)
    except files.Unreadable as error:
        raise BadInput(f"{path}: {error}") from None
    if path == user_config_path() and (unknown := sorted(set(tables) - set(_USER_TABLES))):
        known = ", ".join(f"[{table}]" for table in _USER_TABLES)
        raise BadInput(f"{path}: {unknown[0]}: unknown key; the tables are {known}")
    return tables
