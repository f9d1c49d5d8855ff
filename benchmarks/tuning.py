"""Fits the ranking's weights, and gives its recall on questions that the fit did not see."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ktw_tui.core.features.evals.memory.layouts import read_locomo
from ktw_tui.core.features.evals.memory.retrieval import index_of
from ktw_tui.core.index.query import parse_query, words_query
from ktw_tui.core.index.search.matching import matching
from ktw_tui.core.index.search.ranking import POOL, Ranker
from ktw_tui.core.index.vectors import builder, model
from ktw_tui.core.index.vectors.passages import passages
from ktw_tui.core.index.vectors.ranking import VectorRanker
from ktw_tui.core.index.workspace import Workspace

FOLDS = 4
_RIDGE = 0.004
_STEPS = 12


class Asked(NamedTuple):
    signs: np.ndarray
    """A row for each candidate."""
    credit: np.ndarray
    """Each candidate's share of the answer."""


Question = tuple[str, str, set[int], int]
"""Its text, its query, the rows that answer it, and how many there should be."""


def _asked(db: sqlite3.Connection, questions: Sequence[Question], hybrid: bool) -> Iterator[Asked]:
    ranker, meanings = Ranker(""), VectorRanker("", lambda: None)
    if hybrid:
        model.ensure(lambda _: None)
        builder.build(passages(db), lambda _: None)
    for text, query, answers, wanted in questions:
        matches, best = ranker.rank(db, matching(db, parse_query(query)), None, POOL)
        rows, signs = [one.row for one in best], np.array([one.signs for one in best])
        if hybrid:
            rows, signs = meanings.vector_query(text, alone=False).candidates(
                db, matches, best, None
            )
        elif best:
            signs /= signs[:, 0].max()
        yield Asked(signs, np.array([(row in answers) / wanted for row in rows]))


def of_family(family: Path, questions: Sequence[dict], *, hybrid: bool) -> list[Asked]:
    def read(db: sqlite3.Connection) -> list[Asked]:
        rows = dict(db.execute("SELECT id, entry FROM entries"))
        asked = [(q["question"], q["question"], {rows[q["expected"][0]]}, 1) for q in questions]
        return list(_asked(db, asked, hybrid))

    return Workspace(str(family)).index._read(read)


def of_locomo(path: Path, *, hybrid: bool) -> list[Asked]:
    locomo, found = read_locomo(path), []
    for name, questions in groupby(locomo.usable(), lambda one: one.conversation):
        turns = locomo.conversations[name]
        rows = {turn: row for row, turn in enumerate(turns, start=1)}
        asked = [
            (q.text, words_query(q.text), answers, len(answers))
            for q in questions
            if (answers := {rows[turn] for turn in q.evidence})
        ]
        index = index_of(list(turns.values()))
        found += index._read(lambda db, asked=asked: list(_asked(db, asked, hybrid)))
    return found


def fit(sets: Sequence[tuple[Sequence[Asked], float]]) -> np.ndarray:
    """Newton's method on the softmax loss. Each set counts with its weight, whatever its size."""
    usable = [
        (one, share / len(asked)) for asked, share in sets for one in asked if one.credit.any()
    ]
    weights = np.zeros(usable[0][0].signs.shape[1])
    for _ in range(_STEPS):
        slope, curve = _RIDGE * weights, _RIDGE * np.eye(len(weights))
        for (signs, credit), share in usable:
            scores = signs @ weights
            chance = np.exp(scores - scores.max())
            chance /= chance.sum()
            centred = signs - chance @ signs
            slope = slope - share * credit @ centred
            curve = curve + share * credit.sum() * (centred.T * chance) @ centred
        weights = weights - 0.7 * np.linalg.solve(curve, slope)
    return weights / weights[0]


def recall(asked: Sequence[Asked], weights_for: Callable[[int], np.ndarray]) -> tuple[float, float]:
    """At 1 and at 10."""
    ranked = [
        credit[np.argsort(-signs @ weights_for(at), kind="stable")] if credit.any() else credit
        for at, (signs, credit) in enumerate(asked)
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
