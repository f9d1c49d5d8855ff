"""Combining keyword scores and vector similarity, with weights from `benchmarks/tuning.py`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TOPIC_BEST = 3


class HybridSignals(NamedTuple):
    """The scores whose weighted sum ranks a hybrid hit, each as a share of the best."""

    words: float
    similarity: float
    distinct: float
    """That part of the words which tells it from the rest of its topic, beside the best BM25."""
    neighbours: float
    """The mean of the best similarities in its topic."""
    whole: float
    by_word: float
    """These two are its `Likeness`, by static word vectors."""


WEIGHTS = HybridSignals(
    words=1.0, similarity=2.7, distinct=0.95, neighbours=0.55, whole=1.05, by_word=2.1
)


def signals(
    words: Floats,
    distinct: Floats,
    similarities: Floats,
    topics: NDArray[np.int64],
    likeness: Floats,
) -> Floats:
    """A row for each candidate. One without a vector has NaN, which counts as average."""
    known = similarities[~np.isnan(similarities)]
    similarities = np.nan_to_num(similarities, nan=known.mean() if known.size else 0).clip(min=0)
    neighbours = np.zeros_like(similarities)
    for topic in set(topics.tolist()):
        within = topics == topic
        neighbours[within] = np.sort(similarities[within])[-_TOPIC_BEST:].sum() / _TOPIC_BEST
    best = similarities.max(initial=0) or 1
    return np.column_stack(
        [
            words / (words.max(initial=0) or 1),
            similarities / best,
            distinct,
            neighbours / best,
            likeness,
        ]
    )
