"""Finding, among many approaches, those that are the same as a step and those that are like it."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Generic, NamedTuple, TypeVar

from ...sources.handoffs.steps import content_terms, step_key
from ...system import tokens
from .paraphrases import paraphrases
from .same_step import MAX_WORDS, is_same_step

_T = TypeVar("_T")
_MAX_COMPARED = 40
_MAX_BY_MEANING = 500
_NEAR = 0.5


class Worded(NamedTuple, Generic[_T]):
    """One wording of an item's approach."""

    item: _T
    text: str
    key: str
    terms: Sequence[str]
    """With none, the wording is found only by its key."""


def worded(item: _T, text: str) -> Worded[_T]:
    return Worded(item, text, step_key(text), content_terms(text))


def copy_key(text: str) -> str:
    """Cheaper than `step_key`, for a long text that a step can equal only by being copied."""
    return " ".join(text.replace("`", "").casefold().split()).rstrip(".")


class StepLookup(Generic[_T]):
    """Items by the words of their approaches. Many items may share a wording."""

    def __init__(self, wordings: Iterable[Worded[_T]]) -> None:
        self._items: dict[str, list[_T]] = {}
        self._lengths: dict[str, int] = {}
        self._with_term: dict[str, list[str]] = {}
        self._with_key: dict[str, list[str]] = {}
        for item, text, key, terms in wordings:
            if text not in self._items:
                self._with_key.setdefault(key, []).append(text)
                if terms:
                    self._lengths[text] = len(terms)
                for term in terms:
                    self._with_term.setdefault(term, []).append(text)
            self._items.setdefault(text, []).append(item)

    def same_as(self, step: str) -> list[_T]:
        terms = content_terms(step)
        joined = tokens.stems(map("".join, pairwise(tokens.words(step)[:MAX_WORDS])))
        likely = self._closest(self._counted({*terms, *joined}), len(terms), _MAX_COMPARED)
        keys = step_key(step), copy_key(step)
        texts = dict.fromkeys(chain(*(self._with_key.get(key, ()) for key in keys), likely))
        same = (self._items[text] for text in texts if is_same_step(step, text))
        return list(dict.fromkeys(chain.from_iterable(same)))

    def like(self, step: str, *, by_meaning: bool) -> dict[_T, float]:
        """Each with a score up to 1."""
        terms = content_terms(step)
        shared = self._counted(terms)
        scores = [
            (score, text)
            for text, count in shared.items()
            if (score := _nearness(count, len(terms), self._lengths[text]))
        ]
        if by_meaning and self._lengths:
            is_few = len(self._lengths) <= _MAX_BY_MEANING
            texts = self._lengths if is_few else self._closest(shared, len(terms), _MAX_BY_MEANING)
            scores += paraphrases(step, texts, len(self._lengths))
        return {item: score for score, text in sorted(scores) for item in self._items[text]}

    def _closest(self, shared: Counter[str], step_terms: int, most: int) -> list[str]:
        lengths = self._lengths
        return heapq.nlargest(most, shared, lambda one: shared[one] / (step_terms + lengths[one]))

    def _counted(self, terms: Iterable[str]) -> Counter[str]:
        return Counter(chain.from_iterable(self._with_term.get(term, ()) for term in terms))


def _nearness(shared: int, step_terms: int, approach_terms: int) -> float:
    """0 unless half of their words are shared, or the shorter is all but contained in the other."""
    dice = 2 * shared / (step_terms + approach_terms)
    shorter = min(step_terms, approach_terms)
    is_contained = shared == shorter or (shared > 1 and shared >= 0.6 * shorter)
    return dice if (dice >= _NEAR and shared > 1) or is_contained else 0.0
