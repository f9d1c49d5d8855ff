"""The one way from typed values to JSON."""

import json
from collections.abc import Mapping
from typing import Any

_PLAIN = (str, int, float, bool, type(None))


def dumps(value: object) -> str:
    return json.dumps(jsonable(value), separators=(",", ":"))


def jsonable(value: Any) -> object:
    """A named tuple or a model becomes an object of its fields, and a date its ISO text."""
    if isinstance(value, _PLAIN):
        return value
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return dict(zip(value, map(jsonable, value.values()), strict=True))
    return list(map(jsonable, value))
