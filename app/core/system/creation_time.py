"""When a file or folder was created, which a rename keeps and a copy does not."""

import ctypes
import os
import struct
from functools import cache
from typing import Any

_CURRENT_FOLDER, _WANTS_BIRTH = -100, 0x800
_STATX_BYTES, _BIRTH_AT = 256, 80


def created_at(path: str) -> int:
    """In nanoseconds. 0 if it is missing, or its file system does not say."""
    if (statx := _statx()) is None:
        return int(getattr(os.stat(path), "st_birthtime", 0) * 1e9) if os.path.exists(path) else 0
    answer = ctypes.create_string_buffer(_STATX_BYTES)
    failed = statx(_CURRENT_FOLDER, os.fsencode(path), 0, _WANTS_BIRTH, answer)
    if failed or not struct.unpack_from("I", answer)[0] & _WANTS_BIRTH:
        return 0
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BIRTH_AT)
    return int(seconds * 1_000_000_000 + nanoseconds)


@cache
def _statx() -> Any:
    """On Linux, `os.stat` has no birth time."""
    return getattr(ctypes.CDLL(None), "statx", None)
