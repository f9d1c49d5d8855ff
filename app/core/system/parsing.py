"""Parsing TOML and JSON text, without the cost of importing pydantic."""

import tomllib
from collections import Counter
from typing import Any

from . import conflicts
from .errors import Invalid


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """`source` names the file in the error. Raises Invalid."""
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Invalid(source, conflicts.error_message(text) or f"not valid TOML: {error}") from None
    except RecursionError:
        raise Invalid(source, "nested too deeply") from None


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `object_pairs_hook`, which would keep the last of two equal keys. Raises ValueError."""
    if len(found := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} is given twice; keep one")
    return found
