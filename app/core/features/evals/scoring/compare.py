"""Comparing two runs: the questions that pass in one and fail in the other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ....system.errors import BadInput
from ..samples import SampleRef
from ..storage.manifest import Manifest
from .results import RunResults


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


class Comparison(NamedTuple):
    """What differs between two runs."""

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
    pairs = ((old[key], new[key]) for key in shared)
    changed = [ChangedResult(a, b) for a, b in pairs if a.has_passed != b.has_passed]
    return Comparison(
        sorted(changed, key=lambda one: one.after.has_passed),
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


def _by_question(refs: Iterable[SampleRef]) -> dict[tuple[str, str], RepeatedResult]:
    repeats = defaultdict(list)
    for ref in refs:
        repeats[ref.case, ref.cell].append(ref)
    return {key: _over_repeats(some) for key, some in repeats.items()}


def _over_repeats(refs: list[SampleRef]) -> RepeatedResult:
    passes = [ref for ref in refs if ref.result == "pass"]
    most = passes if 2 * len(passes) > len(refs) else [m for m in refs if m.result != "pass"]
    return RepeatedResult(len(passes), len(refs), most[0])
