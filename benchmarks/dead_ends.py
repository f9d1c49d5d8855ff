"""The verdicts of `ktw handoff check` on model-written rewordings of stored dead ends.

`python -m benchmarks.dead_ends [SET ...]` also lists each miss.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ktw_tui.core.features.handoffs.check import check_step
from ktw_tui.core.features.handoffs.store import HandoffStore
from ktw_tui.core.features.handoffs.writing import HandoffLabels, write_handoff
from ktw_tui.core.index.workspace import Workspace

SETS = ("first", "second", "third", "fourth", "fifth", "sixth")
_TARGETS = {
    "reworded": ("are `ruled_out`", {"ruled_out"}, 0.9),
    "paraphrased": ("are not `clear`", {"ruled_out", "possible"}, 0.75),
    "different": ("are not `ruled_out`", {"possible", "clear"}, 1.0),
    "unrelated": ("are `clear`", {"clear"}, 0.9),
}


class Figure(NamedTuple):
    """How one column of a set of cases was answered."""

    label: str
    total: int
    misses: list[str]
    target: float

    @property
    def is_met(self) -> bool:
        return self.total - len(self.misses) >= self.target * self.total


def figures(name: str, scratch: Path) -> list[Figure]:
    """All the set's dead ends are stored at once, in a new repository."""
    text = (Path(__file__).parent / f"dead_end_cases/{name}.jsonl").read_text(encoding="utf-8")
    cases = [json.loads(line) for line in text.splitlines()]
    root = scratch / f"dead-ends-{name}"
    subprocess.run(["git", "init", "-q", str(root)], check=True)
    payload = dict.fromkeys(("goal", "current_state", "next_step"), "None") | {
        "status": "partial",
        "ruled_out": [{"approach": one["dead_end"], "reason": "It failed."} for one in cases],
    }
    with closing(Workspace(str(root), watched=True, cache=f"{root}.cache")) as workspace:
        store = HandoffStore(workspace)
        write_handoff(store, payload, HandoffLabels("cases"))
        found = []
        for column, (label, right, target) in _TARGETS.items():
            verdicts = [(one, check_step(store, one[column]).verdict) for one in cases]
            misses = [
                f"{verdict}: {one[column]} (dead end: {one['dead_end']})"
                for one, verdict in verdicts
                if verdict not in right
            ]
            found.append(Figure(f"{column} steps that {label}", len(cases), misses, target))
    return found


def together(sets: Iterable[list[Figure]]) -> list[Figure]:
    return [
        column[0]._replace(
            total=sum(one.total for one in column),
            misses=[miss for one in column for miss in one.misses],
        )
        for column in zip(*sets, strict=True)
    ]


def rows(scratch: Path) -> Iterator[tuple[str, str, str, bool]]:
    sets = {name: figures(name, scratch) for name in SETS}
    for name, found in (sets | {"all": together(sets.values())}).items():
        for one in found:
            result = f"{one.total - len(one.misses)} of {one.total}"
            yield f"Dead ends, {name}: {one.label}", result, f"≥ {one.target:.0%}", one.is_met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for chosen in sys.argv[1:] or SETS:
            for figure in figures(chosen, Path(folder)):
                right = figure.total - len(figure.misses)
                print(f"{chosen}: {figure.label}: {right} of {figure.total}")
                print(*(f"  {miss}\n" for miss in figure.misses), sep="", end="")
