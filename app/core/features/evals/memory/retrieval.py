"""Searching a conversation with the index of `ktw find`, and measuring the evidence it finds."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ....index.index import Index
from ....index.query import parse_query, words_query
from ....index.search.finder import EMBEDDING_RANKS, Rank
from ....index.search.rescoring import Rescorer
from ....index.vectors import model
from ....model.entry import Parsed, Record
from ....system.errors import BadInput
from .locomo import CATEGORIES, Locomo, LocomoTurn

if TYPE_CHECKING:
    from ....index.search.semantic import VectorRanker

TURNS_SHOWN = 10
DEPTHS = (1, 5, TURNS_SHOWN)


def index_of(turns: Sequence[LocomoTurn]) -> Index:
    """A turn is an entry, and a session is a topic whose title is its date. It is in memory."""
    return Index.of(
        (f"{session:09}", Parsed("", [_as_record(at, turn) for at, turn in said]))
        for session, said in groupby(enumerate(turns), lambda one: one[1].session)
    )


def _as_record(at: int, turn: LocomoTurn) -> Record:
    return Record("", str(at), at, at, f"{turn.speaker}: {turn.text}", (), turn.date)


class Memory:
    """One conversation, indexed for search."""

    def __init__(self, turns: Iterable[LocomoTurn], rank: Rank = "bm25") -> None:
        self._turns = list(turns)
        self._index = index_of(self._turns)
        self._rank = rank
        self._vectors = _embedded(self._index) if rank in EMBEDDING_RANKS else None

    def search(self, question: str) -> list[LocomoTurn]:
        """Best first."""
        text = words_query(question)
        if not text:
            return []  # An empty query lists everything.
        semantic = Rescorer(question) if self._rank == "rescored" else None
        if self._vectors:
            semantic = self._vectors.vector_query(question, alone=self._rank == "embed")
        found = self._index.search(text, parse_query(text), TURNS_SHOWN, semantic)
        return [self._turns[hit.line] for hit in found.hits]

    def close(self) -> None:
        self._index.close()


def _embedded(index: Index) -> "VectorRanker":
    model.ensure(lambda _: None)
    from ....index.search.semantic import VectorRanker
    from ....index.vectors import builder

    builder.build(index.passages(), lambda _: None)
    return VectorRanker("", lambda: None)


def recall(found: Sequence[LocomoTurn], evidence: Collection[str]) -> float:
    return len({turn.id for turn in found}.intersection(evidence)) / len(set(evidence))


class Recall(NamedTuple):
    """The share of the evidence that search finds, for one category of questions."""

    category: str
    questions: int
    rates: dict[str, float]


def evidence_recall(locomo: Locomo, rank: Rank = "bm25") -> list[Recall]:
    """The mean over the usable questions of each category, and last over all of them."""
    if not (usable := locomo.usable()):
        raise BadInput("no question has valid evidence; give the whole of LoCoMo")
    groups: dict[str, list[list[float]]] = {name: [] for name in (*CATEGORIES.values(), "all")}
    for conversation, questions in groupby(usable, lambda one: one.conversation):
        with closing(Memory(locomo.conversations[conversation].values(), rank)) as memory:
            for one in questions:
                found = memory.search(one.text)
                row = [recall(found[:depth], one.evidence) for depth in DEPTHS]
                groups[CATEGORIES[one.category]].append(row)
                groups["all"].append(row)
    return [Recall(name, len(rows), _means(rows)) for name, rows in groups.items() if rows]


def _means(rows: Sequence[Sequence[float]]) -> dict[str, float]:
    return {f"recall@{depth}": fmean(row[at] for row in rows) for at, depth in enumerate(DEPTHS)}
