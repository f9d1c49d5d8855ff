"""Which approaches say about the same as a step in other words, by their word vectors."""

import heapq
import math
from collections.abc import Iterable
from functools import lru_cache

from ...index.vectors.word_vectors import Direction, content_words, direction, similarity
from ...sources.handoffs.steps import NOT_CONTENT

_MAX_RESCORED, _MAX_PAIRED_WORDS = 8, 16
# Chosen on benchmarks/dead_end_cases, without the held-out set.
_SECOND_PAIR = 0.3
_LEAST, _AMONG, _PER_TENFOLD = 0.43, 24, 0.12


def paraphrases(step: str, approaches: Iterable[str], total: int) -> list[tuple[float, str]]:
    """Each with a score up to 1. Among a larger `total`, chance brings some approach nearer."""
    least = _LEAST + _PER_TENFOLD * math.log10(max(total, _AMONG / 2) / _AMONG)
    own = _direction(step)
    cosines = ((similarity(own, _direction(text)), text) for text in approaches)
    scores = (
        (cosine + _SECOND_PAIR * _second_pair(step, text), text)
        for cosine, text in heapq.nlargest(_MAX_RESCORED, cosines)
    )
    return [(score / (1 + _SECOND_PAIR), text) for score, text in scores if score >= least]


def _second_pair(first: str, second: str) -> float:
    """How alike the next best pair of words is. One shared word alone is often chance."""
    ours, theirs = _words(first)[:_MAX_PAIRED_WORDS], _words(second)[:_MAX_PAIRED_WORDS]
    pairs = [(similarity(_of_word(a), _of_word(b)), a, b) for a in ours for b in theirs]
    best, one, other = max(pairs, default=(0.0, b"", b""))
    return max((score for score, a, b in pairs if a != one and b != other), default=best)


def _words(text: str) -> list[bytes]:
    return [word for word in content_words(text) if word.decode() not in NOT_CONTENT]


@lru_cache(maxsize=1024)
def _direction(text: str) -> Direction:
    return direction(_words(text))


@lru_cache(maxsize=512)
def _of_word(word: bytes) -> Direction:
    return direction([word])
