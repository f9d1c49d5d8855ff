"""Adding up scores as they arrive. An error is counted apart, and stays in every denominator."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple, Self, TypeVar, get_args

from msgspec import Struct

from ..samples import Result, SampleScore
from ..storage.manifest import Counts
from . import statistics
from .statistics import Quartiles, Rate

PASS = "pass"
_K = TypeVar("_K")


class CellStats(NamedTuple):
    """The statistics of a cell, or of one kind of question in it."""

    cell: str
    group: str
    passes: int
    failures: int
    errors: int
    rates: dict[str, Rate]
    amounts: dict[str, Quartiles]
    modes: dict[str, int]

    @property
    def samples(self) -> int:
        return self.passes + self.failures + self.errors


class _Columns(Struct, dict=True):
    results: dict[str, int] = {}
    modes: dict[str, int] = {}
    questions: dict[str, int] = {}
    rates: dict[str, list[float]] = {}
    amounts: dict[str, list[float]] = {}
    ordered: dict[str, list[float]] = {}
    """The amounts again: sorting them after a few new values is quick."""

    def __post_init__(self) -> None:
        self._stats: CellStats | None = None

    def add(self, scores: Sequence[SampleScore]) -> None:
        self._stats = None
        results = [score.result for score in scores]
        _count(self.results, results)
        _count(self.modes, [score.mode for score in scores if score.mode])
        self.rates.setdefault(PASS, []).extend([float(result == "pass") for result in results])
        _extend(self.rates, [score.rates for score in scores])
        _extend(self.amounts, [score.amounts for score in scores if score.result != "error"])
        firsts = [score.rates for score in scores if not score.repeat]
        _count(self.questions, chain([PASS] * len(firsts), *firsts))

    def stats(self, cell: str, group: str) -> CellStats:
        if self._stats is None:
            rates = {
                name: statistics.rate(sum(values) / len(values), self.questions.get(name, 1))
                for name, values in self.rates.items()
            }
            amounts = {name: statistics.quartiles(self._in_order(name)) for name in self.amounts}
            passes, failures, errors = (self.results.get(name, 0) for name in get_args(Result))
            modes = dict(sorted(self.modes.items()))
            self._stats = CellStats(cell, group, passes, failures, errors, rates, amounts, modes)
        return self._stats

    def _in_order(self, name: str) -> list[float]:
        ordered = self.ordered.setdefault(name, [])
        ordered += self.amounts[name][len(ordered) :]
        ordered.sort()
        return ordered


def _extend(columns: dict[str, list[float]], rows: Sequence[dict[str, float]]) -> None:
    names = set[str]().union(*rows)
    if rows and sum(map(len, rows)) == len(names) * len(rows):
        for name in rows[0]:
            columns.setdefault(name, []).extend(map(itemgetter(name), rows))
    else:
        for name in dict.fromkeys(chain.from_iterable(rows)):
            columns.setdefault(name, []).extend(row[name] for row in rows if name in row)


def _split(scores: Sequence[SampleScore], field: str) -> dict[str, list[SampleScore]]:
    key = attrgetter(field)
    return {value: list(some) for value, some in groupby(sorted(scores, key=key), key)}


def _count(counts: dict[_K, int], keys: Iterable[_K]) -> None:
    for key, number in Counter(keys).items():
        counts[key] = counts.get(key, 0) + number


class Tally(Struct):
    """The totals of a run's samples. Its fields are plain, so that a checkpoint can hold it."""

    by_cell: dict[str, _Columns]
    by_group: dict[tuple[str, str], _Columns] = {}
    errors: dict[str, int] = {}
    ratings: dict[tuple[str, ...], int] = {}
    cost: float = 0
    partial_costs: int = 0

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        return cls({cell: _Columns() for cell in cells})

    def add(self, scores: Sequence[SampleScore]) -> None:
        for cell, in_cell in _split(scores, "cell").items():
            self.by_cell.setdefault(cell, _Columns()).add(in_cell)
            for group, in_group in _split(in_cell, "group").items():
                self.by_group.setdefault((cell, group), _Columns()).add(in_group)
        _count(self.errors, [score.error for score in scores if score.result == "error"])
        _count(self.ratings, [score.labels for score in scores if score.labels])
        self.cost += sum([score.cost for score in scores])
        self.partial_costs += sum([score.cost_is_partial for score in scores])

    @property
    def counts(self) -> Counts:
        results = sum((Counter(one.results) for one in self.by_cell.values()), Counter[str]())
        return Counts(
            passes=results["pass"],
            failures=results["fail"],
            errors=results["error"],
            cost=self.cost,
            partial_costs=self.partial_costs,
            commonest_error=max(self.errors, key=self.errors.__getitem__, default=""),
        )

    def commonest_errors(self, limit: int) -> list[tuple[str, int]]:
        return Counter(self.errors).most_common(limit)

    def cells(self) -> list[CellStats]:
        return [columns.stats(cell, "") for cell, columns in self.by_cell.items()]

    def groups(self) -> list[CellStats]:
        order = list(self.by_cell)
        keys = sorted(self.by_group, key=lambda key: (key[1], order.index(key[0])))
        return [self.by_group[key].stats(*key) for key in keys]

    def trend(self, cell: str, name: str, points: int) -> list[float]:
        columns = self.by_cell[cell]
        values = columns.rates.get(name) or columns.amounts.get(name) or []
        return statistics.running_means(values, points)

    def kappa(self, judges: int) -> tuple[float | None, int]:
        """Also returns the number of answers that it covers: those on which every judge voted."""
        whole = Counter({votes: n for votes, n in self.ratings.items() if len(votes) == judges})
        return statistics.fleiss_kappa(whole), whole.total()
