"""What the Evals pane shows for a place. Runs in one worker, and never for long."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from ....core.features.evals import compare, labels
from ....core.features.evals.results import RunResults, SampleFilter
from ....core.features.evals.runs import Runs, Standing
from ....core.features.evals.samples import Judgement, Key, Mark, Sample
from ....core.system.errors import BadInput
from ....core.system.git.state import user_name
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.row_list import Row
from ...common.places import target
from ...common.spans import BLANK, message
from ...pages.page import Page, notice
from . import rows
from . import sample_pages as pages
from .run_page import Calibration, run_page

LAST_ROW = "last"
_READ_SECONDS = 0.25
_REACH = 100
"""Rows on either side of the cursor. A run may have 100,000."""
_KEPT_RUNS, _KEPT_ROWS = 3, 2_000
_PURPOSE = (
    "An eval measures whether something works: ways to find an entry, an agent with and without "
    "ktw, or a model's answers with and without memory.",
    "For a first run, start one and press enter twice. It makes questions from this repository and "
    "compares the ways to search it, offline and with no key.",
    "A run is a process of its own, and goes on when you quit.",
)


class Spot(NamedTuple):
    run: str = ""
    """Whose samples are listed; empty for the list of runs."""
    against: str = ""
    row: str = ""
    """Empty for the first, which in a live run is ever the newest."""
    selection: SampleFilter = SampleFilter()
    metric: int = 0


class Blindfold(NamedTuple):
    """A calibration run's answers, and this user's labels on them."""

    answers: dict[Key, Sample]
    given: dict[Key, Judgement]
    is_on: bool


class Scene(NamedTuple):
    title: str
    rows: Sequence[Row]
    row: str
    page: Page
    position: str = ""
    standing: Standing | None = None
    standings: Sequence[Standing] = ()
    sample: Sample | None = None
    marks: Sequence[Mark] = ()
    blindfold: Blindfold | None = None
    is_partial: bool = False


def failed(error: str) -> Scene:
    return Scene(
        "Failed", [BLANK, message(error, "bad")], "", notice("Not available", error, style="bad")
    )


class Stage:
    def __init__(self, root: str) -> None:
        self._root = root
        self._results: dict[str, RunResults] = {}
        self._rows: dict[tuple[str, Mark], Row] = {}
        self._compared: tuple[object, compare.Comparison] | None = None

    @cached_property
    def _runs(self) -> Runs:
        return Runs(self._root)

    @cached_property
    def _reviewer(self) -> str:
        return user_name(self._root)

    def scene(self, spot: Spot) -> Scene:
        standings, faults = self._runs.listing()
        by_id = {one.manifest.id: one for one in standings}
        if not spot.run:
            scene = self._run_list(spot, by_id, faults)
        elif spot.run not in by_id or spot.against not in ("", *by_id):
            scene = failed("This run is gone. Esc lists the others.")
        elif spot.against:
            scene = self._flips(spot, by_id[spot.against], by_id[spot.run])
        else:
            scene = self._samples(spot, by_id[spot.run])
        return scene._replace(standings=standings)

    def _read(self, standing: Standing) -> RunResults:
        folder = str(standing.run.folder)
        self._results[folder] = results = self._results.pop(folder, None) or RunResults(
            standing.run
        )
        for old in list(self._results)[:-_KEPT_RUNS]:
            del self._results[old]
        return results.read(seconds=_READ_SECONDS)

    def _blindfold(self, standing: Standing, results: RunResults) -> Blindfold | None:
        if not standing.manifest.is_calibration:
            return None
        answers = labels.answers(results)
        given = labels.read_labels(self._root, results).by_reviewer.get(self._reviewer, {})
        is_whole = len(results.marks) >= standing.manifest.total
        return Blindfold(answers, given, is_on=not (is_whole and answers.keys() <= given.keys()))

    def _run_list(self, spot: Spot, by_id: dict[str, Standing], faults: list[str]) -> Scene:
        now = time.time()
        listed = [rows.run_row(one, now) for one in by_id.values()]
        listed += [message(glyphs.warning(fault), "warn") for fault in faults]
        title = counted(len(by_id), "run")
        if not by_id:
            listed = listed or [BLANK, message("No runs yet.", "strong")]
            return Scene(
                title, listed, "", notice("Evals", *_PURPOSE, steps={"start": "Start a run"})
            )
        standing = by_id.get(spot.row.partition(":")[2]) or next(iter(by_id.values()))
        row = target("run", standing.manifest.id)
        try:
            results = self._read(standing)
            blindfold, calibration = self._blindfold(standing, results), None
        except BadInput as error:
            return failed(str(error))._replace(title=title, rows=listed, row=row)
        if blindfold:
            answers, given, is_on = blindfold
            agreements = [] if is_on else labels.agreements(results, given)
            calibration = Calibration(len(given), len(answers), agreements, is_on)
        if results.share_read >= 1:
            standing = standing.counted(results)
            listed[list(by_id).index(standing.manifest.id)] = rows.run_row(standing, now)
        page = run_page(standing, results, calibration, spot.metric, now)
        scene = Scene(title, listed, row, page, standing=standing, blindfold=blindfold)
        return scene._replace(is_partial=results.share_read < 1)

    def _samples(self, spot: Spot, standing: Standing) -> Scene:
        results, manifest = self._read(standing), standing.manifest
        if results.share_read < 1:
            return _reading(standing, results)
        blindfold = self._blindfold(standing, results)
        hidden = blindfold.answers if blindfold and blindfold.is_on else {}
        given = blindfold.given if blindfold else {}
        selection = SampleFilter() if hidden else spot.selection
        marks = list(reversed(results.marks.values()))
        chosen = selection.of(marks)
        named = [rows.only_name(selection.only) if selection.only else "", selection.cell]
        title = " · ".join(filter(None, [counted(len(chosen), "sample"), *named, manifest.title]))
        scene = Scene(printable(title), [], "", notice("Samples", "Esc goes back to the runs."))
        scene = scene._replace(standing=standing, marks=marks, blindfold=blindfold)
        if not chosen:
            empty = "No sample passes the filters." if marks else "No sample is done yet."
            return scene._replace(rows=[BLANK, message(empty, "strong")])

        def row_of(mark: Mark) -> Row:
            if mark.key in hidden:
                return rows.blind_row(mark, hidden[mark.key], given.get(mark.key))
            if len(self._rows) > _KEPT_ROWS:
                self._rows.clear()
            if (known := (manifest.id, mark)) not in self._rows:
                self._rows[known] = rows.sample_row(mark, results.sample(mark))
            return self._rows[known]

        at = _position(spot.row, chosen)
        mark, sample = chosen[at], results.sample(chosen[at])
        keys = ((mark.case, cell, mark.repeat) for cell in manifest.cells if cell != mark.cell)
        others = [results.marks[key] for key in keys if key in results.marks]
        page = pages.sample_page(sample, others, given.get(mark.key))
        page = pages.blind_page(sample) if mark.key in hidden else page
        return _windowed(scene, chosen, at, lambda n: row_of(chosen[n]))._replace(
            page=page, sample=sample
        )

    def _flips(self, spot: Spot, earlier: Standing, standing: Standing) -> Scene:
        before, after = self._read(earlier), self._read(standing)
        for results in (before, after):
            if results.share_read < 1:
                return _reading(standing, results)
        if any(b and b.is_on for b in map(self._blindfold, (earlier, standing), (before, after))):
            return failed("Comparing would show the votes. Label both runs first.")
        stamp = before, before.version, after, after.version
        if self._compared is None or self._compared[0] != stamp:
            self._compared = stamp, compare.compare(before, after)
        found, since = self._compared[1], earlier.manifest.short_id
        title = f"{found.broken:,} now fail, {found.fixed:,} now pass · since {since}"
        differ = f"The runs differ in: {', '.join(found.differences) or 'nothing recorded'}."
        page = notice("Comparison", f"{compare.headline(found)}.", differ)
        scene = Scene(
            title, [BLANK, message("Nothing flipped.", "strong")], "", page, standing=standing
        )
        if not (marks := [flip.after.typical for flip in found.flips]):
            return scene
        at = _position(spot.row, marks)
        old, new = before.sample(found.flips[at].before.typical), after.sample(marks[at])
        scene = _windowed(
            scene, marks, at, lambda n: rows.flip_row(found.flips[n], after.sample(marks[n]))
        )
        page = pages.flip_page(
            old, new, (earlier.manifest, standing.manifest), [f"{compare.headline(found)}.", differ]
        )
        return scene._replace(page=page, sample=new)


def _reading(standing: Standing, results: RunResults) -> Scene:
    told = [BLANK, message(f"Reading the samples: {results.share_read:.0%}")]
    return Scene("Samples", told, "", notice("Samples"), standing=standing, is_partial=True)


def _position(row: str, marks: Sequence[Mark]) -> int:
    if (key := rows.sample_key(row)) is None:
        return len(marks) - 1 if row == LAST_ROW else 0
    return next((at for at, mark in enumerate(marks) if mark.case == key[0] and mark.key == key), 0)


def _windowed(scene: Scene, marks: Sequence[Mark], at: int, row_of: Callable[[int], Row]) -> Scene:
    near = range(max(at - _REACH, 0), min(at + _REACH, len(marks)))
    above = [message(f"↑ {near.start:,} more")] * bool(near.start)
    below = [message(f"↓ {len(marks) - near.stop:,} more")] * (near.stop < len(marks))
    return scene._replace(
        rows=[*above, *map(row_of, near), *below],
        row=rows.sample_target(marks[at].key),
        position=f"{at + 1:,} of {len(marks):,}",
    )
