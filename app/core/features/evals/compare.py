"""What flipped between two runs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...system.errors import BadInput
from .results import RunResults
from .samples import Mark
from .stored import Manifest


class Side(NamedTuple):
    """A question in a cell, over its repeats."""

    passes: int
    samples: int
    typical: Mark
    """A repeat that went as most did."""

    @property
    def has_passed(self) -> bool:
        return 2 * self.passes > self.samples


class Flip(NamedTuple):
    before: Side
    after: Side


class Comparison(NamedTuple):
    flips: list[Flip]
    """Those that now fail come first."""
    shared: int
    unshared: int
    differences: list[str]
    """Names of the inputs, prompts and settings that differ."""

    @property
    def fixed(self) -> int:
        return sum(flip.after.has_passed for flip in self.flips)

    @property
    def broken(self) -> int:
        return len(self.flips) - self.fixed


def compare(before: RunResults, after: RunResults) -> Comparison:
    kinds = before.run.manifest.kind, after.run.manifest.kind
    if kinds[0] != kinds[1]:
        raise BadInput(f"one run is of {kinds[0]} and one of {kinds[1]}; name two of one kind")
    old, new = _sides(before.marks.values()), _sides(after.marks.values())
    shared = sorted(old.keys() & new.keys())
    flips = [
        Flip(old[key], new[key]) for key in shared if old[key].has_passed != new[key].has_passed
    ]
    return Comparison(
        sorted(flips, key=lambda flip: flip.after.has_passed),
        len(shared),
        len(old) + len(new) - 2 * len(shared),
        _differences(before.run.manifest, after.run.manifest),
    )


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


def _sides(marks: Iterable[Mark]) -> dict[tuple[str, str], Side]:
    repeats = defaultdict(list)
    for mark in marks:
        repeats[mark.case, mark.cell].append(mark)
    return {key: _side(some) for key, some in repeats.items()}


def _side(marks: list[Mark]) -> Side:
    passes = [mark for mark in marks if mark.result == "pass"]
    most = passes if 2 * len(passes) > len(marks) else [m for m in marks if m.result != "pass"]
    return Side(len(passes), len(marks), most[0])


def headline(comparison: Comparison) -> str:
    text = f"{comparison.broken:,} now fail, {comparison.fixed:,} now pass"
    text += f", of {comparison.shared:,} in both runs"
    return text + f"; {comparison.unshared:,} are in only one" * bool(comparison.unshared)
