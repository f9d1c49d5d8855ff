"""`ktw why --diff` on the last commits of two real projects: the share of hits worth showing.

`python -m benchmarks.review FOLDER_OF_CHECKOUTS` also prints each hit that has no label.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ktw_tui.core.features.review.findings import Change, ChangeReview, Finding
from ktw_tui.core.features.review.review import review_change
from ktw_tui.core.features.review.wording import MAX_BEHIND
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.model.entry import RECORD

from .data import GIT

Row = tuple[str, str, str, bool]

TIPS = {"keep-the-why": "50ac750", "unicorn-binance-websocket-api": "ea1d0be3"}
COMMITS = 50
_LABELS = Path(__file__).with_name("review_labels.tsv")
_TARGET = 0.8


class Shown(NamedTuple):
    """One hit of one commit's review."""

    commit: str
    finding: Finding
    review: ChangeReview

    @property
    def key(self) -> tuple[str, str]:
        return self.commit[:8], self.finding.hit.short_id


def replay(repos: Path, scratch: Path) -> Iterator[Shown]:
    """Each commit is checked out, so that its review knows nothing that came later."""
    for name, tip in TIPS.items():
        clone = scratch / f"review-{name}"
        _git(scratch, "clone", "-q", "--shared", "--no-checkout", str(repos / name), str(clone))
        _fill_gaps(clone)
        commits = _git(clone, "rev-list", "--no-merges", "--reverse", f"-{COMMITS}", tip).split()
        for commit in commits:
            _git(clone, "checkout", "-qf", "--detach", commit)
            with contextlib.closing(Workspace(str(clone), watched=True)) as workspace:
                review = review_change(workspace, Change("HEAD^!"))
            shown = [*review.linked, *review.repeats, *review.behind_removed[:MAX_BEHIND]]
            yield from (Shown(commit, one, review) for one in shown)


def _fill_gaps(clone: Path) -> None:
    """A copy of a repository may lack its large files. Each is replaced by an empty one."""
    empty = _git(clone, "hash-object", "-w", os.devnull).strip()
    for line in _git(clone, "rev-list", "--objects", "--missing=print", "HEAD").splitlines():
        if line.startswith("?"):
            _git(clone, "update-ref", f"refs/replace/{line[1:]}", empty)


def labels() -> dict[tuple[str, str], bool]:
    lines = _LABELS.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(commit, entry): verdict == "wanted" for commit, entry, verdict, *_ in rows}


def rows(shown: list[Shown]) -> Iterator[Row]:
    """A hit without a label counts as unwanted."""
    known = labels()
    records = [one for one in shown if one.finding.hit.kind == RECORD]
    groups = {
        "records": records,
        "records that the commit does not itself add or edit": [
            one for one in records if not one.finding.change
        ],
        "comments and commits": [one for one in shown if one.finding.hit.kind != RECORD],
    }
    for name, group in groups.items():
        wanted = sum(known.get(one.key, False) for one in group)
        unlabelled = sum(one.key not in known for one in group)
        share = wanted / max(len(group), 1)
        result = f"{share:.2f} ({wanted} of {len(group)}; {unlabelled} without a label)"
        yield f"Review, wanted among the {name}", result, f"≥ {_TARGET}", share >= _TARGET
    all_wanted = sum(known.values())
    kept = sum(known.get(key, False) for key in {one.key for one in shown})
    yield "Review, hits labelled as wanted that are listed", f"{kept} of {all_wanted}", "none", True


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output([*GIT, *arguments], cwd=folder, text=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        found, judged = list(replay(Path(sys.argv[1]).resolve(), Path(folder))), labels()
    for one in found:
        if one.key not in judged:
            print(*one.key, "no label", one.finding.hit.title, sep="\t")
    for *cells, met in rows(found):
        print(" | ".join([*cells, "met" if met else "missed"]))
