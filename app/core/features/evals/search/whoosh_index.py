"""Whoosh's own search, which the search eval compares ktw with."""

import threading
import warnings
from collections.abc import Sequence
from pathlib import Path

from ....index.lookup.catalog import EntryText
from ....system.tokens import STOP_WORDS

_FIELDS = ("title", "topic_title", "prose")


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
