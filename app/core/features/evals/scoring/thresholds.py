"""Checking a run against its thresholds."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from ....system.errors import BadInput
from ..settings import Thresholds
from ..suite import EvalCase
from .tally import PASS, CellStats


class ThresholdCheck(NamedTuple):
    """One check of a run, whether it is met, and what was measured."""

    claim: str
    holds: bool
    found: str


def check_names(
    thresholds: Thresholds, cells: Sequence[str], load_cases: Callable[[], Sequence[EvalCase]]
) -> None:
    """Refuses a threshold on an unknown cell or rate, before anything is spent."""
    beats, pairs = thresholds.beats or {}, [*map(_cell_and_rate, thresholds.at_least)]
    for cell in chain(beats, *beats.values(), (cell for cell, _ in pairs)):
        if cell not in cells:
            raise BadInput(f"a threshold names {cell!r}; the variants are {', '.join(cells)}")
    cases = load_cases() if any(rate != PASS for _, rate in pairs) else ()
    for cell, rate in pairs:
        known = dict.fromkeys([PASS, *(n for one in cases if one.cell == cell for n in one.rates)])
        if rate not in known:
            raise BadInput(f"a threshold names {rate!r}; {cell} has the rates {', '.join(known)}")


def checks(thresholds: Thresholds, cells: Sequence[CellStats], total: int) -> list[ThresholdCheck]:
    done, errors = sum(cell.samples for cell in cells), sum(cell.errors for cell in cells)
    rates = {(one.cell, name): rate.value for one in cells for name, rate in one.rates.items()}
    allowed = f"at most {thresholds.max_errors:,} errors" if thresholds.max_errors else "no errors"
    found = [
        ThresholdCheck("every sample is done", done == total, f"{done:,} of {total:,}"),
        ThresholdCheck(allowed, errors <= thresholds.max_errors, f"{errors:,}"),
    ]
    for name, least in thresholds.at_least.items():
        value = rates.get(_cell_and_rate(name))
        holds = value is not None and _exceeds(value, least) >= 0
        found.append(ThresholdCheck(f"{name} is at least {least:g}", holds, _shown(value)))
    by = f" by more than {thresholds.margin:g}" if thresholds.margin else ""
    for cell, others in (thresholds.beats or {}).items():
        for other in others:
            ours, theirs = rates.get((cell, PASS)), rates.get((other, PASS))
            lead = 0 if ours is None or theirs is None else _exceeds(ours, theirs)
            against = f"{_shown(ours)} against {_shown(theirs)}"
            found.append(
                ThresholdCheck(f"{cell} beats {other}{by}", lead > thresholds.margin, against)
            )
    return found


def _cell_and_rate(name: str) -> tuple[str, str]:
    cell, _, rate = name.partition(".")
    return cell, rate or PASS


def _exceeds(value: float, other: float) -> float:
    """Rounded, as 0.8 - 0.7 is a little over 0.1."""
    return round(value - other, 9)


def _shown(value: float | None) -> str:
    return "not measured" if value is None else f"{value:.3f}"
