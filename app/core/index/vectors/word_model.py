"""The files of the static model, in the package `wordllama`, which is itself never imported."""

import contextlib
import os
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.machinery import PathFinder

from ...system.errors import BadInput
from ...system.folders import cache_base

PIECES_FILE = "word-pieces"

_PACKAGE = "wordllama"
_WEIGHTS = "weights/l2_supercat_256.safetensors"
_TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
_ROWS, _ROW_BYTES = 32_000, 512


def floats(row: int, count: int) -> bytes:
    """The first little-endian 16-bit floats of a piece's vector."""
    descriptor, start = _weights()
    return os.pread(descriptor, 2 * count, start + row * _ROW_BYTES)


@cache
def _weights() -> tuple[int, int]:
    """The open file, and where its one tensor starts. Mapped, all 16 MB would soon be resident."""
    with contextlib.suppress(OSError):
        path = _path(_WEIGHTS)
        if (start := os.path.getsize(path) - _ROWS * _ROW_BYTES) > 0:
            return os.open(path, os.O_RDONLY), start
    raise _unusable()


def split(word: bytes, most: int) -> list[int]:
    """The rows of the longest pieces that spell a word of lower-case English letters."""
    (pieces, rows), rest = _pieces(), b" " + word
    found: list[int] = []
    while rest and len(found) < most:
        # The longest piece that it begins with also begins the piece that sorts before it.
        at = bisect_right(pieces, rest) - 1
        while not rest.startswith(piece := pieces[at]):
            shared = piece[:-1]
            while not rest.startswith(shared):
                shared = shared[:-1]
            at = bisect_right(pieces, shared, 0, at) - 1
        found.append(rows[at])
        rest = rest[len(piece) :]
    return found


@cache
def _pieces() -> tuple[list[bytes], Sequence[int]]:
    """In order, with their rows. They are cached, since the model's own list is slow to read."""
    path, stored = os.path.join(cache_base(), PIECES_FILE), b""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        stored = file.read()
    if stored[-4:] != _checksum(stored[:-4]):
        from ...system import atomic

        stored = piece_list()
        with contextlib.suppress(OSError):
            atomic.write(path, stored)
    pieces, _, rows = stored[:-4].partition(b"\0")
    return pieces.split(b"\n"), memoryview(rows).cast("H")


@cache
def piece_list() -> bytes:
    """The pieces of English words, a zero, their rows, and a checksum. A space starts a word."""
    import json
    from array import array

    try:
        with open(_path(_TOKENIZER), "rb") as file:
            every: dict[str, int] = json.load(file)["model"]["vocab"]
    except (OSError, ValueError):
        raise _unusable() from None
    spelled = ((piece.replace("▁", " ").encode(), row) for piece, row in every.items())
    english = sorted(one for one in spelled if one[0].islower() and one[0].lstrip().isalpha())
    pieces, rows = zip(*english, strict=True)
    content = b"\n".join(pieces) + b"\0" + array("H", rows).tobytes()
    return content + _checksum(content)


def _checksum(content: bytes) -> bytes:
    return zlib.adler32(content).to_bytes(4)


def _path(name: str) -> str:
    spec = PathFinder.find_spec(_PACKAGE)
    if not spec or not spec.origin:
        raise _unusable()
    return os.path.join(os.path.dirname(spec.origin), name)


def _unusable() -> BadInput:
    return BadInput(f"the word vectors of `{_PACKAGE}` cannot be read; install ktw-tui again")
