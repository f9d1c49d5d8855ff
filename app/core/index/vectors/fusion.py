"""Combining keyword scores and vector similarity, with weights from `benchmarks/tuning.py`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class HybridSignals(NamedTuple):
    """The scores whose weighted sum ranks a hybrid hit. The first are shares of the best."""

    words: float
    similarity: float
    distinct: float
    """That part of the words which tells it from the rest of its topic, beside the best BM25."""
    whole: float
    by_word: float
    """These two are its `Likeness`, by static word vectors."""


WEIGHTS = HybridSignals(words=1.0, similarity=3.0, distinct=0.85, whole=0.8, by_word=1.8)


def signals(words: Floats, distinct: Floats, similarities: Floats, likeness: Floats) -> Floats:
    """A row for each candidate. One without a vector has NaN, which counts as average."""
    known = similarities[~np.isnan(similarities)]
    similarities = np.nan_to_num(similarities, nan=known.mean() if known.size else 0).clip(min=0)
    shares = (one / (one.max(initial=0) or 1) for one in (words, similarities))
    return np.column_stack([*shares, distinct, likeness])
