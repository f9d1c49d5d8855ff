"""The indexes that the search eval compares ktw with: textbook BM25, and Whoosh."""

import heapq
import json
import math
import threading
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ....index.lookup.catalog import EntryText
from ....system.tokens import STOP_WORDS, words

_K1, _B = 1.5, 0.75
_FIELDS = ("title", "topic_title", "prose")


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


class WhooshIndex:
    """An untuned Whoosh index: stemmed fields, BM25F, no boosts."""

    def __init__(self, documents: Sequence[EntryText], folder: Path) -> None:
        # Compiling Whoosh warns. It imports its own modules late, so the filter has to stay.
        warnings.filterwarnings("ignore", module=r"(.*[/\\])?whoosh\b")
        from whoosh import analysis, fields, index

        self._analyzer = analysis.StemmingAnalyzer(stoplist=STOP_WORDS, cachesize=-1)
        texts = {name: fields.TEXT(self._analyzer) for name in _FIELDS}
        built = index.create_in(str(folder), fields.Schema(id=fields.STORED, **texts))
        with built.writer() as writer:
            for one in documents:
                writer.add_document(id=one.id, **{name: getattr(one, name) for name in _FIELDS})
        self._searcher = built.searcher()
        self._lock = threading.Lock()

    def search(self, text: str, limit: int) -> list[str]:
        from whoosh.query import Or, Term

        with self._lock:
            terms = dict.fromkeys(token.text for token in self._analyzer(text))
            query = Or([Term(name, term) for term in terms for name in _FIELDS])
            return [hit["id"] for hit in self._searcher.search(query, limit=limit)]
