"""Fits the ranking's weights, and gives its recall on questions that the fit did not see."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ktw_tui.core.features.evals.memory.locomo_files import read_locomo
from ktw_tui.core.features.evals.memory.retrieval import index_of
from ktw_tui.core.index.index import Index
from ktw_tui.core.index.query import parse_query, words_query
from ktw_tui.core.index.search.semantic import VectorRanker
from ktw_tui.core.index.vectors import builder, model
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.model.entry import RECORD

FOLDS = 4
_RIDGE = 0.004
_STEPS = 12


class Asked(NamedTuple):
    """The candidates for one question."""

    signals: np.ndarray
    """A row for each candidate."""
    credit: np.ndarray
    """Each candidate's share of the answer."""


Question = tuple[str, str, set[str]]
"""Its text, its query, and the ids that answer it."""


def _asked(index: Index, questions: Sequence[Question], hybrid: bool) -> Iterator[Asked]:
    vectors = VectorRanker("", lambda: None)
    if hybrid:
        model.ensure(lambda _: None)
        builder.build(index.passages(), lambda _: None)
    for text, query, answers in questions:
        semantic = vectors.vector_query(text, alone=False) if hybrid else None
        by_id = index.ranking_signals(parse_query(query), semantic)
        signals = np.array(list(by_id.values()))
        if by_id and not hybrid:
            signals /= signals[:, 0].max()
        yield Asked(signals, np.array([(one in answers) / len(answers) for one in by_id]))


def of_family(family: Path, questions: Sequence[dict], *, hybrid: bool) -> list[Asked]:
    asked = [(q["question"], q["question"], {q["expected"][0]}) for q in questions]
    return list(_asked(Workspace(str(family)).index, asked, hybrid))


def of_locomo(path: Path, *, hybrid: bool) -> list[Asked]:
    locomo, found = read_locomo(path), []
    for name, questions in groupby(locomo.usable(), lambda one: one.conversation):
        turns = locomo.conversations[name]
        index = index_of(list(turns.values()))
        ids = dict(zip(turns, (one.id for one in index.summaries(RECORD)), strict=True))
        asked = [
            (q.text, words_query(q.text), {ids[turn] for turn in q.evidence})
            for q in questions
            if q.evidence
        ]
        found += _asked(index, asked, hybrid)
    return found


def fit(sets: Sequence[tuple[Sequence[Asked], float]]) -> np.ndarray:
    """Newton's method on the softmax loss. Each set counts with its weight, whatever its size."""
    usable = [
        (one, share / len(asked)) for asked, share in sets for one in asked if one.credit.any()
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
    return tuple(sum(credit[:depth].sum() for credit in ranked) / len(asked) for depth in (1, 10))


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
