"""Small results that are kept in the cache folder between runs. Losing one costs only time."""

import contextlib
import json
from typing import Any

from ... import __version__
from . import atomic, files


def remember(path: str, value: object, *, key: str = "") -> None:
    body = json.dumps(value)
    with contextlib.suppress(OSError):
        atomic.write(path, f"{_checksum(key, body)}\n{body}")


def recall(path: str, *, key: str = "") -> Any:
    """None unless the value was stored whole, under this key, by this version."""
    try:
        with open(path, encoding="utf-8") as file:
            checksum, body = file.read().split("\n")
    except (OSError, ValueError):
        return None
    return json.loads(body) if checksum == _checksum(key, body) else None


def _checksum(key: str, body: str) -> str:
    return files.blob_id(f"{__version__} {key} {body}".encode())
