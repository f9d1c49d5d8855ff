"""Reading a run's settings from a TOML file, and merging them with those from flags."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....system.errors import BadInput
from ....system.parsing import parse_toml
from ..kinds import suite_of
from ..reading import read_text
from ..settings import is_path


def read_config(kind: str, path: Path) -> dict[str, Any]:
    """Its paths are taken from the file's own folder."""
    values = parse_toml(read_text(path), path)
    fields = suite_of(kind).SETTINGS.model_fields
    for key, value in values.items():
        if key not in fields:
            raise BadInput(f"{path}: {key}: unknown key; this eval takes {', '.join(fields)}")
        if key == "key_env":
            # The file may have come with a clone, and would choose both the key and its server.
            raise BadInput(
                f"{path}: key_env is not allowed here; use --key-env, or your own [model]"
            )
        if is_path(fields[key]) and isinstance(value, str):
            values[key] = path.parent / os.path.expanduser(value)
    return values


def merged(config: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """Table by table. None counts as not given."""
    found = dict(config)
    for key, value in flags.items():
        if isinstance(value, dict) and isinstance(under := found.get(key, {}), dict):
            found[key] = merged(under, value)
        elif value is not None and not isinstance(value, dict):
            found[key] = value
    return found
