"""A run's statistics as tables of text, for both the summary and the pane."""

from collections.abc import Iterable, Sequence

from ..storage.manifest import RunStatus
from . import wording
from .statistics import Quartiles, Rate
from .tally import CellStats

Value = tuple[str, str]
"""A number, and its range if it has one."""
Table = dict[str, dict[str, Value]]
"""By row, then by column."""


def column_names(rows: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def rate(one: Rate) -> Value:
    return wording.share(one.value), f"{wording.share(one.low)}–{wording.share(one.high)}"


def _median(name: str, one: Quartiles) -> Value:
    median, low, high = (wording.number(name, value) for value in one)
    same_unit = low.partition(" ")[2] == high.partition(" ")[2]
    return median, f"{low.partition(' ')[0] if same_unit else low}–{high}"


def medians(rows: Sequence[CellStats]) -> Table:
    return {
        wording.dotted(row.group, row.cell): {n: _median(n, one) for n, one in row.amounts.items()}
        for row in rows
    }


def builds(status: RunStatus) -> Table:
    return {
        cell: {name: (wording.number(name, value), "") for name, value in facts.items()}
        for cell, facts in status.facts.items()
    }


def failure_modes(rows: Sequence[CellStats]) -> Table:
    modes = sorted({mode for row in rows for mode in row.modes})
    return {
        row.cell: {wording.label(mode): (f"{row.modes.get(mode, 0):,}", "") for mode in modes}
        for row in rows
    }
