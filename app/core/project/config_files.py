"""Config files as TOML, without the cost of importing their validation."""

import os
import tomllib
from typing import Any

import platformdirs

from ..system import conflicts, files
from ..system.errors import BadInput
from ..system.git import sparse

_USER_TABLES = ("keys", "model", "profiles")


def user_config_path() -> str:
    return str(platformdirs.user_config_path("ktw") / "config.toml")


def read_tables(path: str, *, within: str = os.sep) -> dict[str, Any]:
    if not (os.path.lexists(path) or (within != os.sep and sparse.absent_at(path))):
        return {}
    try:
        text = sparse.read_text(path, [within], files.MAX_CONFIG_BYTES)
        tables = tomllib.loads(text)
    except files.Unreadable as error:
        raise BadInput(f"{path}: {error}") from None
    except ValueError as error:
        raise BadInput(f"{path}: {conflicts.error_message(text) or error}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply; flatten it") from None
    if path == user_config_path() and (unknown := sorted(set(tables) - set(_USER_TABLES))):
        known = ", ".join(f"[{table}]" for table in _USER_TABLES)
        raise BadInput(f"{path}: {unknown[0]}: unknown key; the tables are {known}")
    return tables
