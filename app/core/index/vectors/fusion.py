"""One order from what the words say and what the vectors say. Pure.

The weights come from `benchmarks/tuning.py`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TOPIC_BEST = 3


class HybridSignals(NamedTuple):
    """Each as a share of the best among the candidates."""

    words: float
    meaning: float
    distinct: float
    """That part of the words which tells it from the rest of its topic, beside the best BM25."""
    neighbours: float
    """The mean of the best meanings in its topic."""


WEIGHTS = HybridSignals(words=1.0, meaning=1.8, distinct=0.95, neighbours=1.3)


def signs(words: Floats, distinct: Floats, meanings: Floats, topics: NDArray[np.int64]) -> Floats:
    """A row for each candidate. A meaning that is NaN, for lack of a vector, counts as average."""
    known = meanings[~np.isnan(meanings)]
    meanings = np.nan_to_num(meanings, nan=known.mean() if known.size else 0).clip(min=0)
    neighbours = np.zeros_like(meanings)
    for topic in set(topics.tolist()):
        within = topics == topic
        neighbours[within] = np.sort(meanings[within])[-_TOPIC_BEST:].sum() / _TOPIC_BEST
    best = meanings.max(initial=0) or 1
    return np.stack(
        [words / (words.max(initial=0) or 1), meanings / best, distinct, neighbours / best], axis=1
    )
