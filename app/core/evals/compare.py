"""What flipped between two runs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import BadInput
from .results import Results
from .samples import Mark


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


def compare(before: Results, after: Results) -> Comparison:
    kinds = before.run.manifest.kind, after.run.manifest.kind
    if kinds[0] != kinds[1]:
        raise BadInput(f"one run is of {kinds[0]} and one of {kinds[1]}; name two of one kind")
    old, new = _sides(before.marks.values()), _sides(after.marks.values())
    shared = sorted(old.keys() & new.keys())
    flips = [
        Flip(old[key], new[key]) for key in shared if old[key].has_passed != new[key].has_passed
    ]
    first, second = (
        one.config | one.data | one.prompts | {"commit": one.commit}
        for one in (before.run.manifest, after.run.manifest)
    )
    return Comparison(
        sorted(flips, key=lambda flip: flip.after.has_passed),
        len(shared),
        len(old) + len(new) - 2 * len(shared),
        [name for name in first | second if first.get(name) != second.get(name)],
    )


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
