"""Fits the ranking's weights, and gives its recall on questions that the fit did not see."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ktw_tui.core.features.evals.memory.locomo_files import read_locomo
from ktw_tui.core.features.evals.memory.retrieval import index_of
from ktw_tui.core.index.index import Index
from ktw_tui.core.index.query import parse_query, words_query
from ktw_tui.core.index.search.finder import Rank
from ktw_tui.core.index.search.rescoring import Rescorer
from ktw_tui.core.index.search.semantic import VectorRanker
from ktw_tui.core.index.vectors import builder, model
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.model.entry import RECORD, Hit

FOLDS = 4
_DEPTHS = (1, 10)
_MAX_LINES = 150
_RIDGE = 0.004
_STEPS = 12


class Asked(NamedTuple):
    """The candidates for one question."""

    signals: np.ndarray
    """A row for each candidate."""
    credit: np.ndarray
    """Each candidate's share of the answer. Several may each be the whole of it."""


Question = tuple[str, str, Callable[[Hit], float]]
"""Its text, its query, and a hit's share of the answer."""


def _asked(index: Index, questions: Sequence[Question], rank: Rank) -> Iterator[Asked]:
    vectors = VectorRanker("", lambda: None)
    if rank == "hybrid":
        model.ensure(lambda _: None)
        builder.build(index.passages(), lambda _: None)
    for text, query, credit in questions:
        semantic = Rescorer(text) if rank == "rescored" else None
        if rank == "hybrid":
            semantic = vectors.vector_query(text, alone=False)
        by_id = index.ranking_signals(parse_query(query), semantic)
        signals, hits = np.array(list(by_id.values())), index.hits(by_id)
        if by_id and rank == "bm25":
            signals /= signals[:, 0].max()
        yield Asked(signals, np.array([credit(hits[one]) for one in by_id], float))


def _answers(expected: Sequence[str | dict], hit: Hit) -> bool:
    """Each is an id, a commit, or lines of a file."""
    return any(
        hit.id == one
        if isinstance(one, str)
        else hit.commit == one["commit"]
        if "commit" in one
        else hit.path == one["path"]
        and hit.end_line - hit.line < _MAX_LINES
        and hit.line <= one["end_line"]
        and one["line"] <= hit.end_line
        for one in expected
    )


def _share(evidence: set[str], hit: Hit) -> float:
    return (hit.id in evidence) / len(evidence)


def of_project(root: Path, questions: Sequence[dict], rank: Rank) -> list[Asked]:
    asked = [(q["question"], q["question"], partial(_answers, q["expected"])) for q in questions]
    with closing(Workspace(str(root))) as workspace:
        return list(_asked(workspace.index, asked, rank))


def found_recall(workspace: Workspace, questions: Sequence[dict], rank: Rank) -> tuple[float, ...]:
    """At 1 and at 10, of whole searches. The weights as shipped have seen these questions."""
    right = [
        [
            _answers(q["expected"], hit)
            for hit in workspace.find(q["question"], limit=10, rank=rank).hits
        ]
        for q in questions
    ]
    return tuple(fmean(any(hits[:depth]) for hits in right) for depth in _DEPTHS)


def of_locomo(path: Path, rank: Rank) -> list[Asked]:
    locomo, found = read_locomo(path), []
    for name, questions in groupby(locomo.usable(), lambda one: one.conversation):
        turns = locomo.conversations[name]
        index = index_of(list(turns.values()))
        ids = dict(zip(turns, (one.id for one in index.summaries(RECORD)), strict=True))
        asked = [
            (q.text, words_query(q.text), partial(_share, {ids[turn] for turn in q.evidence}))
            for q in questions
            if q.evidence
        ]
        found += _asked(index, asked, rank)
    return found


def fit(sets: Sequence[tuple[Sequence[Asked], float]]) -> np.ndarray:
    """Newton's method on the softmax loss. Each set counts with its weight, whatever its size."""
    usable = [
        (one._replace(credit=one.credit / max(one.credit.sum(), 1)), share / len(asked))
        for asked, share in sets
        for one in asked
        if one.credit.any()
    ]
    weights = np.zeros(usable[0][0].signals.shape[1])
    for _ in range(_STEPS):
        slope, curve = _RIDGE * weights, _RIDGE * np.eye(len(weights))
        for (signals, credit), share in usable:
            scores = signals @ weights
            chance = np.exp(scores - scores.max())
            chance /= chance.sum()
            centred = signals - chance @ signals
            slope = slope - share * credit @ centred
            curve = curve + share * credit.sum() * (centred.T * chance) @ centred
        weights = weights - 0.7 * np.linalg.solve(curve, slope)
    return weights / weights[0]


def recall(asked: Sequence[Asked], weights_for: Callable[[int], np.ndarray]) -> tuple[float, float]:
    """At 1 and at 10."""
    ranked = [
        credit[np.argsort(-signals @ weights_for(at), kind="stable")] if credit.any() else credit
        for at, (signals, credit) in enumerate(asked)
    ]
    return tuple(fmean(min(credit[:depth].sum(), 1) for credit in ranked) for depth in _DEPTHS)


def cross_validated(
    sets: Mapping[str, Sequence[Asked]], shares: Mapping[str, float]
) -> tuple[dict[str, tuple[float, float]], np.ndarray]:
    """Each set's recall, and the weights from all questions. Only sets with a share are fitted on.

    A question is in the same fold in every set, so none is seen through another set.
    """

    def fitted(held_out: int | None) -> np.ndarray:
        return fit(
            [
                ([one for at, one in enumerate(sets[name]) if at % FOLDS != held_out], share)
                for name, share in shares.items()
            ]
        )

    folds = [fitted(fold) for fold in range(FOLDS)]
    found = {name: recall(asked, lambda at: folds[at % FOLDS]) for name, asked in sets.items()}
    return found, fitted(None)
