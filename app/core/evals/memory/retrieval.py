"""A conversation in the index that `ktw find` uses, and how much of the evidence it finds."""

import sqlite3
import threading
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ...embed import model
from ...errors import BadInput
from ...index import schema
from ...index.finder import Rank, find
from ...index.query import parse_query, words_query
from ...index.ranking import Ranker
from ...index.writer import Writer
from ...model.entry import Parsed, Record
from ...repo.project import IndexConfig, Project
from ...sources.layout import NOTES, Source
from .locomo import CATEGORIES, Locomo, Turn

if TYPE_CHECKING:
    from ...index.meanings import Meanings

TURNS_SHOWN = 10
DEPTHS = (1, 5, TURNS_SHOWN)


def index_of(turns: Sequence[Turn]) -> sqlite3.Connection:
    """A turn is an entry, and a session is a topic whose title is its date. It is in memory."""
    db = schema.connect(":memory:", 0)
    writer = Writer(db, Project("", [], IndexConfig(None, [], []), []), 0)
    with schema.transaction(db, write=True):
        for session, said in groupby(enumerate(turns), lambda one: one[1].session):
            records = [
                Record("", str(at), at, at, f"{turn.speaker}: {turn.text}", (), turn.date)
                for at, turn in said
            ]
            writer.add(Source(f"{session:09}", NOTES, "", ""), Parsed("", records))
        writer.finish()
    return db


class Memory:
    def __init__(self, turns: Iterable[Turn], rank: Rank = "bm25") -> None:
        self._turns = list(turns)
        self._lock = threading.Lock()
        self._ranker = Ranker("")
        self._db = index_of(self._turns)
        self._rank = rank
        self._meanings = None if rank == "bm25" else _embedded(self._db)

    def search(self, question: str) -> list[Turn]:
        """Best first."""
        text = words_query(question)
        if not text:
            return []  # An empty query lists everything.
        alone = self._rank == "embed"
        probe = self._meanings.probe(question, alone=alone) if self._meanings else None
        with self._lock:
            found = find(self._db, self._ranker, text, parse_query(text), TURNS_SHOWN, probe)
        return [self._turns[hit.line] for hit in found.hits]

    def close(self) -> None:
        self._db.close()


def _embedded(db: sqlite3.Connection) -> "Meanings":
    model.ensure(lambda _: None)
    from ...embed import builder
    from ...index.meanings import Meanings
    from ...index.passages import passages

    builder.build(passages(db), lambda _: None)
    return Meanings("", lambda: None)


def recall(found: Sequence[Turn], evidence: Collection[str]) -> float:
    return len({turn.id for turn in found}.intersection(evidence)) / len(set(evidence))


class Recall(NamedTuple):
    category: str
    questions: int
    rates: dict[str, float]


def evidence_recall(locomo: Locomo, rank: Rank = "bm25") -> list[Recall]:
    """The mean over the usable questions of each category, and last over all of them."""
    if not (usable := locomo.usable()):
        raise BadInput("no question has evidence that resolves; give the whole of LoCoMo")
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
