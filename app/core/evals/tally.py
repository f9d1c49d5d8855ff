"""Adding up scores as they come. An error is counted apart, and scores 0 on every rate."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from . import statistics
from .samples import Score
from .statistics import Rate, Spread
from .stored import Counts

PASS = "pass"


class Figures(NamedTuple):
    """Of a cell, or of one group of questions in it."""

    cell: str
    group: str
    passes: int
    failures: int
    errors: int
    rates: dict[str, Rate]
    amounts: dict[str, Spread]
    modes: dict[str, int]

    @property
    def samples(self) -> int:
        return self.passes + self.failures + self.errors


class _Columns:
    def __init__(self) -> None:
        self.results, self.modes = Counter[str](), Counter[str]()
        self.questions = Counter[str]()
        self.rates: dict[str, list[float]] = defaultdict(list)
        self.amounts: dict[str, list[float]] = defaultdict(list)

    def add(self, scores: Sequence[Score]) -> None:
        results = [score["result"] for score in scores]
        self.results.update(results)
        self.modes.update([score["mode"] for score in scores if score["mode"]])
        self.rates[PASS] += [result == "pass" for result in results]
        _extend(self.rates, [score["rates"] for score in scores])
        _extend(self.amounts, [one["amounts"] for one in scores if one["result"] != "error"])
        firsts = [score["rates"] for score in scores if not score["repeat"]]
        self.questions.update(chain.from_iterable(firsts))
        self.questions[PASS] += len(firsts)

    def figures(self, cell: str, group: str) -> Figures:
        rates = {
            name: statistics.rate(sum(values) / len(values), self.questions[name] or 1)
            for name, values in self.rates.items()
        }
        amounts = {name: statistics.spread(values) for name, values in self.amounts.items()}
        counts = self.results["pass"], self.results["fail"], self.results["error"]
        return Figures(cell, group, *counts, rates, amounts, dict(sorted(self.modes.items())))


def _extend(columns: dict[str, list[float]], rows: Sequence[dict[str, float]]) -> None:
    for name in dict.fromkeys(chain.from_iterable(rows)):
        columns[name] += [row[name] for row in rows if name in row]


class Tally:
    def __init__(self, cells: Sequence[str]) -> None:
        self._cells = defaultdict(_Columns, {cell: _Columns() for cell in cells})
        self._groups: dict[tuple[str, str], _Columns] = defaultdict(_Columns)
        self.errors = Counter[str]()
        self.ratings: list[tuple[str, ...]] = []
        self._cost, self._partial_costs = 0.0, 0

    def add(self, scores: Sequence[Score]) -> None:
        by_cell, by_group = defaultdict(list), defaultdict(list)
        for score in scores:
            by_cell[score["cell"]].append(score)
            by_group[score["cell"], score["group"]].append(score)
        for cell, some in by_cell.items():
            self._cells[cell].add(some)
        for key, some in by_group.items():
            self._groups[key].add(some)
        self.errors.update([score["error"] for score in scores if score["result"] == "error"])
        self.ratings += [score["labels"] for score in scores if score["labels"]]
        self._cost += sum([score["cost"] for score in scores])
        self._partial_costs += sum([score["cost_is_partial"] for score in scores])

    @property
    def counts(self) -> Counts:
        results = sum((columns.results for columns in self._cells.values()), Counter[str]())
        return Counts(
            passes=results["pass"],
            failures=results["fail"],
            errors=results["error"],
            cost=self._cost,
            partial_costs=self._partial_costs,
            commonest_error=next((error for error, _ in self.errors.most_common(1)), ""),
        )

    def cells(self) -> list[Figures]:
        return [columns.figures(cell, "") for cell, columns in self._cells.items()]

    def groups(self) -> list[Figures]:
        order = list(self._cells)
        keys = sorted(self._groups, key=lambda key: (key[1], order.index(key[0])))
        return [self._groups[key].figures(*key) for key in keys]

    def trend(self, cell: str, name: str, points: int) -> list[float]:
        columns = self._cells[cell]
        values = columns.rates.get(name) or columns.amounts.get(name) or []
        return statistics.running_means(values, points)

    def kappa(self, judges: int) -> tuple[float | None, int]:
        """And the number of answers that it is over: those on which every judge voted."""
        whole = [labels for labels in self.ratings if len(labels) == judges]
        return statistics.fleiss_kappa(whole), len(whole)
