"""Which approaches say about the same as a step in other words, by vectors and synonyms."""

import heapq
import math
from collections.abc import Iterable
from functools import lru_cache

from ...index.vectors.word_vectors import Direction, content_words, direction, similarity
from ...sources.handoffs.steps import NOT_CONTENT
from .synonyms import are_synonyms

_MAX_RESCORED, _MAX_PAIRED_WORDS = 12, 16
# Chosen on benchmarks/dead_end_cases, without the last set.
_SYNONYM, _USUAL_PAIRS = 0.7, 20
_LEAST, _AMONG, _PER_TENFOLD = 0.62, 24, 0.2


def paraphrases(step: str, approaches: Iterable[str], total: int) -> list[tuple[float, str]]:
    """Each with a score up to 1. Among a larger `total`, chance brings some approach nearer."""
    least = _LEAST + _PER_TENFOLD * math.log10(max(total, _AMONG / 2) / _AMONG)
    own = _direction(step)
    cosines = ((similarity(own, _direction(text)), text) for text in approaches)
    scores = (
        (cosine + _second_pair(step, text), text)
        for cosine, text in heapq.nlargest(_MAX_RESCORED, cosines)
    )
    return [(score / 2, text) for score, text in scores if score >= least]


def _second_pair(first: str, second: str) -> float:
    """How alike the next best pair of words is. One is often chance, as are two in long texts."""
    ours, theirs = _words(first)[:_MAX_PAIRED_WORDS], _words(second)[:_MAX_PAIRED_WORDS]
    pairs = [(_likeness(a, b), a, b) for a in ours for b in theirs]
    best, one, other = max(pairs, default=(0.0, b"", b""))
    found = max((score for score, a, b in pairs if a != one and b != other), default=best / 2)
    return found * math.sqrt(_USUAL_PAIRS / max(len(pairs), _USUAL_PAIRS))


def _likeness(first: bytes, second: bytes) -> float:
    cosine = similarity(_of_word(first), _of_word(second))
    return max(cosine, _SYNONYM) if are_synonyms(first.decode(), second.decode()) else cosine


def _words(text: str) -> list[bytes]:
    return [word for word in content_words(text) if word.decode() not in NOT_CONTENT]


@lru_cache(maxsize=1024)
def _direction(text: str) -> Direction:
    return direction(_words(text))


@lru_cache(maxsize=512)
def _of_word(word: bytes) -> Direction:
    return direction([word])
