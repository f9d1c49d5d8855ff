"""What words and short texts mean, as static vectors. Every search imports this.

The model is WordLlama's, read in place from its package with neither NumPy nor a tokeniser. It
knows English; a word in another script has no vector. A `Vector` is one integer with 16 bits for
each dimension, so that one addition adds them all.
"""

import math
import struct
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import pairwise, repeat
from operator import add, mul

from ...system.tokens import STOP_WORDS
from . import word_model

Vector = int
Signs = int
"""The sign of each dimension of a `Vector`, which is enough to compare two words."""
Direction = tuple[float, ...]
"""A text's vector with a length of 1, or all zeros if none of its words has a vector."""

# The model was trained so that its first dimensions serve alone.
DIMENSIONS = 128
_ONES = int.from_bytes(b"\1\0" * DIMENSIONS, "little")
_LOW_BYTES, _MIDDLE, _SIGNS = 0xFF * _ONES, 0x80 * _ONES, 0x8000 * _ONES
_ALL_SIGNS = (1 << DIMENSIONS + 1) - 1
_LANES = struct.Struct(f"<{DIMENSIONS}h")
_MAX_WORDS, _MAX_PIECES = 64, 4
"""More pieces than these come to could overflow a dimension."""

# A 16-bit float's high byte is an 8-bit float. This turns it into a whole number above zero.
_STEPS = 24
_QUANTISED = bytes(
    128 + round(max(-127, min(127, _STEPS * value)))
    for value in struct.unpack("<256e", b"".join(bytes([128, high]) for high in range(256)))
)
_LETTERS = bytes(b if b > 127 or chr(b).isalpha() else 32 for b in range(256)).lower()
_NOT_COUNTED = frozenset(word.encode() for word in STOP_WORDS)


def split_names(text: str) -> str:
    """With `camelCase` as two words."""
    return "".join([f" {c}" if c.isupper() and b.islower() else c for b, c in pairwise(f" {text}")])


def content_words(text: str) -> list[bytes]:
    """Its first different words that say something, in lower case."""
    found = dict.fromkeys(text.encode(errors="replace").translate(_LETTERS).split())
    return [word for word in found if word not in _NOT_COUNTED and word.isascii()][:_MAX_WORDS]


@lru_cache(maxsize=50_000)
def word_vector(word: bytes) -> Vector:
    """The sum of the longest pieces that the model has for it."""
    return reduce(add, map(_piece_vector, word_model.split(word, _MAX_PIECES)))


@cache
def _piece_vector(row: int) -> Vector:
    floats = word_model.floats(row, DIMENSIONS)
    return (int.from_bytes(floats[1:].translate(_QUANTISED), "little") & _LOW_BYTES) - _MIDDLE


@lru_cache(maxsize=50_000)
def signs(word: bytes) -> Signs:
    # Short integers compare faster. No two of these bits leave the same remainder.
    return (word_vector(word) + _SIGNS & _SIGNS) % _ALL_SIGNS


def nearest_similarity(asked: Sequence[Signs], among: Sequence[Signs]) -> float:
    """From 0 to 1: the mean similarity of each asked word to the nearest among the others."""
    if not (asked and among):
        return 0.0
    others = (one for one in asked if one not in among)
    differing = sum(min([(one ^ near).bit_count() for near in among]) for one in others)
    return max(1 - 2 * differing / (DIMENSIONS * len(asked)), 0.0)


def direction(words: Iterable[bytes]) -> Direction:
    """Of some `content_words` together."""
    lanes = (sum(map(word_vector, words)) + _SIGNS) ^ _SIGNS
    values = _LANES.unpack(lanes.to_bytes(_LANES.size, "little"))
    return tuple(map(mul, values, repeat(1 / (math.hypot(*values) or 1))))


def text_vector(text: str) -> Direction:
    """Word order, repeats and words such as "not" do not change it."""
    return direction(content_words(text))


def similarity(first: Direction, second: Direction) -> float:
    """The cosine: 1 for the same words, and about 0 for unrelated texts or one with no vector."""
    return 1 - math.dist(first, second) ** 2 / 2 if any(first) and any(second) else 0.0
