"""Confidence intervals, quartiles and agreement between raters."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_Z = 1.959964


class Rate(NamedTuple):
    """A mean from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class Quartiles(NamedTuple):
    """A median, with the first and third quartile."""

    median: float
    q1: float
    q3: float


def rate(mean: float, questions: int) -> Rate:
    """With Wilson's 95% interval.

    Repeats of a question are not independent, so they do not narrow it. For scores between 0 and
    1, such as a reciprocal rank, it errs on the wide side.
    """
    mean, weight = min(max(mean, 0), 1), _Z**2 / questions
    centre = (mean + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
    return Rate(mean, min(max(centre - margin, 0), mean), max(min(centre + margin, 1), mean))


def chance_of_flips(fixed: int, broken: int) -> float:
    """McNemar's exact test: how often a fair coin would split the flips at least this unevenly."""
    flips = fixed + broken
    whole = math.lgamma(flips + 1) - flips * math.log(2)
    ways = (math.lgamma(k + 1) + math.lgamma(flips - k + 1) for k in range(min(fixed, broken) + 1))
    return min(2 * sum(math.exp(whole - one) for one in ways), 1.0)


def quartiles(ordered: Sequence[float]) -> Quartiles:
    def at(share: float) -> float:
        below, part = divmod(share * (len(ordered) - 1), 1)
        low, high = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
        return low + (high - low) * part

    return Quartiles(at(0.5), at(0.25), at(0.75))


def running_means(values: Sequence[float], points: int) -> list[float]:
    """The mean so far, at up to `points` even steps. The last is that of all."""
    steps = min(points, len(values))
    means, total, start = [], 0.0, 0
    for step in range(1, steps + 1):
        end = len(values) * step // steps
        total, start = total + sum(values[start:end]), end
        means.append(total / end)
    return means


def fleiss_kappa(ratings: Counter[tuple[str, ...]]) -> float | None:
    """From how many items got each list of classes, one from each rater.

    None where it is undefined: with no item, one rater, or a single class in use, when agreement
    by chance is certain.
    """
    raters, totals, pairs = len(next(iter(ratings), ())), Counter[str](), 0
    for labels, items in ratings.items():
        for label in labels:
            totals[label] += items
            pairs += items * (labels.count(label) - 1)
    if raters < 2 or len(totals) < 2:
        return None
    observed = pairs / (ratings.total() * raters * (raters - 1))
    chance = sum((count / totals.total()) ** 2 for count in totals.values())
    return (observed - chance) / (1 - chance)
