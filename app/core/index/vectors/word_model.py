"""The files of the static model, in the package `wordllama`, which is itself never imported."""

import contextlib
import mmap
import os
from functools import cache
from importlib.machinery import PathFinder

from ...system.errors import BadInput
from ...system.folders import cache_base

WORD_START = b" "
PIECES_FILE = "word-pieces-1"

_PACKAGE = "wordllama"
_WEIGHTS = "weights/l2_supercat_256.safetensors"
_TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
_ROWS, _ROW_BYTES = 32_000, 512


def floats(row: int, count: int) -> bytes:
    """The first little-endian 16-bit floats of a piece's vector."""
    start = (row - _ROWS) * _ROW_BYTES  # The one tensor ends the file.
    return _weights()[start : start + 2 * count]


@cache
def _weights() -> mmap.mmap:
    with contextlib.suppress(OSError, ValueError), open(_path(_WEIGHTS), "rb") as file:
        weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if len(weights) > _ROWS * _ROW_BYTES:
            return weights
    raise _unusable()


@cache
def pieces() -> dict[bytes, int]:
    """The row of each piece of a word. The list is cached, since the model's is slow to read."""
    path, lines = os.path.join(cache_base(), PIECES_FILE), []
    with contextlib.suppress(OSError), open(path, "rb") as file:
        lines = file.read().split(b"\n")
    if len(lines) != _ROWS:
        from ...system import atomic

        lines = piece_list().split(b"\n")
        with contextlib.suppress(OSError):
            atomic.write(path, b"\n".join(lines))
    return dict(zip(lines, range(_ROWS), strict=True))


@cache
def piece_list() -> bytes:
    """A line for each row, which is empty unless the piece is of lower-case English letters."""
    import json

    try:
        with open(_path(_TOKENIZER), "rb") as file:
            rows: dict[str, int] = json.load(file)["model"]["vocab"]
    except (OSError, ValueError):
        raise _unusable() from None
    in_order = sorted(rows, key=rows.__getitem__)
    spelled = (piece.replace("▁", " ").encode() for piece in in_order)
    return b"\n".join(one * (one.islower() and one.lstrip().isalpha()) for one in spelled)


def _path(name: str) -> str:
    spec = PathFinder.find_spec(_PACKAGE)
    if not spec or not spec.origin:
        raise _unusable()
    return os.path.join(os.path.dirname(spec.origin), name)


def _unusable() -> BadInput:
    return BadInput(f"the word vectors of `{_PACKAGE}` cannot be read; install ktw-tui again")
