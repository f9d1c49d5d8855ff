"""Textbook BM25, which the search eval compares ktw with."""

import heapq
import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ....index.lookup.catalog import EntryText
from ....system.tokens import STOP_WORDS, words

_K1, _B = 1.5, 0.75


class PlainBM25:
    """BM25 over one field: the title twice, then the prose, with no stemming."""

    def __init__(self, documents: Sequence[EntryText], folder: Path) -> None:
        self._ids = [one.id for one in documents]
        self._postings: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        lengths = []
        for row, one in enumerate(documents):
            terms = _terms(f"{one.title} {one.title} {one.prose}")
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._postings[term].append((row, count))
        mean = sum(lengths) / len(lengths) or 1
        self._damping = [_K1 * (1 - _B + _B * length / mean) for length in lengths]
        # Saved like any cache, so that its time and size compare with the others'.
        saved = json.dumps([self._ids, lengths, self._postings], separators=(",", ":"))
        (folder / "postings.json").write_text(saved, encoding="utf-8")

    def search(self, text: str, limit: int) -> list[str]:
        scores: defaultdict[int, float] = defaultdict(float)
        for term in dict.fromkeys(_terms(text)):
            postings = self._postings.get(term, [])
            rarity = math.log(1 + (len(self._ids) - len(postings) + 0.5) / (len(postings) + 0.5))
            for row, count in postings:
                scores[row] += rarity * count * (_K1 + 1) / (count + self._damping[row])
        return [self._ids[row] for row in heapq.nlargest(limit, scores, key=scores.__getitem__)]


def _terms(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]
