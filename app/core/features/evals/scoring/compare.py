"""Comparing two runs: each cell's pass rate, and the questions whose result changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ....system.errors import BadInput
from ..samples import SampleRef
from ..storage.manifest import Manifest
from . import statistics, wording
from .results import RunResults

_NOISE_FROM = 0.05
COLUMNS = ("variant", "questions", "before", "after", "difference", "noise?")


class RepeatedResult(NamedTuple):
    """The result of one question in one cell, over its repeats."""

    passes: int
    samples: int
    typical: SampleRef
    """A repeat with the result of the majority."""

    @property
    def has_passed(self) -> bool:
        return 2 * self.passes > self.samples


class ChangedResult(NamedTuple):
    """A question that passes in one run and fails in the other."""

    before: RepeatedResult
    after: RepeatedResult


class CellChange(NamedTuple):
    """A cell's pass rate in both runs, over the questions that both have."""

    cell: str
    questions: int
    before: float
    after: float
    difference: float
    p_value: float
    is_noise: bool

    @property
    def verdict(self) -> str:
        if not self.difference:
            return "no change"
        if self.is_noise:
            return "may be noise"
        return "really better" if self.difference > 0 else "really worse"

    def texts(self) -> list[str]:
        """One for each of `COLUMNS`."""
        rates = map(wording.share, (self.before, self.after))
        return [self.cell, f"{self.questions:,}", *rates, f"{self.difference:+.2f}", self.verdict]


class Comparison(NamedTuple):
    """What differs between two runs."""

    cells: list[CellChange]
    changed: list[ChangedResult]
    """Those that now fail come first."""
    shared: int
    unshared: int
    differences: list[str]
    """Names of the inputs, prompts and settings that differ."""

    @property
    def fixed(self) -> int:
        return sum(one.after.has_passed for one in self.changed)

    @property
    def broken(self) -> int:
        return len(self.changed) - self.fixed

    @property
    def headline(self) -> str:
        text = f"{self.broken:,} now fail, {self.fixed:,} now pass, of {self.shared:,} in both runs"
        return text + f"; {self.unshared:,} are in only one" * bool(self.unshared)

    @property
    def differences_text(self) -> str:
        return ", ".join(self.differences) or "nothing recorded"


def compare(before: RunResults, after: RunResults) -> Comparison:
    kinds = before.run.manifest.kind, after.run.manifest.kind
    if kinds[0] != kinds[1]:
        raise BadInput(f"these are {kinds[0]} and {kinds[1]} evals; name two runs of the same kind")
    old, new = _by_question(before.refs.values()), _by_question(after.refs.values())
    shared = sorted(old.keys() & new.keys())
    pairs = [(old[key], new[key]) for key in shared]
    changed = [ChangedResult(a, b) for a, b in pairs if a.has_passed != b.has_passed]
    by_cell: dict[str, list[tuple[bool, bool]]] = {cell: [] for cell in after.run.manifest.cells}
    for a, b in pairs:
        by_cell.setdefault(b.typical.cell, []).append((a.has_passed, b.has_passed))
    return Comparison(
        [_cell_change(cell, results) for cell, results in by_cell.items() if results],
        sorted(changed, key=lambda one: one.after.has_passed),
        len(shared),
        len(old) + len(new) - 2 * len(shared),
        _differences(before.run.manifest, after.run.manifest),
    )


def _cell_change(cell: str, results: Sequence[tuple[bool, bool]]) -> CellChange:
    fixed, broken, total = results.count((False, True)), results.count((True, False)), len(results)
    before, after = (sum(side) / total for side in zip(*results, strict=True))
    chance = statistics.chance_of_flips(fixed, broken)
    difference = (fixed - broken) / total
    return CellChange(cell, total, before, after, difference, chance, chance >= _NOISE_FROM)


def _differences(old: Manifest, new: Manifest) -> list[str]:
    """Table by table, since a setting and an input may share a name."""
    tables: list[tuple[Mapping[str, object], Mapping[str, object]]] = [
        (old.config, new.config),
        (old.data, new.data),
        (old.prompts, new.prompts),
        ({"judges": old.judges}, {"judges": new.judges}),
        (old.models, new.models) if old.models and new.models else ({}, {}),
        ({"commit": old.commit}, {"commit": new.commit}),
        ({"version": old.version}, {"version": new.version}),
    ]
    # A setting that one version lacks is the same as one left empty.
    names = (n for a, b in tables for n in {**a, **b} if (a.get(n) or None) != (b.get(n) or None))
    return list(dict.fromkeys(names))


def _by_question(refs: Iterable[SampleRef]) -> dict[tuple[str, str], RepeatedResult]:
    repeats = defaultdict(list)
    for ref in refs:
        repeats[ref.case, ref.cell].append(ref)
    return {key: _over_repeats(some) for key, some in repeats.items()}


def _over_repeats(refs: list[SampleRef]) -> RepeatedResult:
    passes = [ref for ref in refs if ref.result == "pass"]
    most = passes if 2 * len(passes) > len(refs) else [m for m in refs if m.result != "pass"]
    return RepeatedResult(len(passes), len(refs), most[0])
