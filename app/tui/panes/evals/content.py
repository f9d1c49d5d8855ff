"""Loading what the Evals pane shows: a list and a page."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from ....core.features.evals.runs import RunInfo, RunStore
from ....core.features.evals.samples import Sample, SampleRef
from ....core.features.evals.scoring import compare, wording
from ....core.features.evals.scoring.results import RunResults, SampleFilter
from ....core.features.evals.sharing import labels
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
from .run_page import run_page

LAST_ROW = "last"
_READ_SECONDS = 0.25
_ROWS_AROUND = 100
"""Rows on either side of the cursor. A run may have 100,000."""
_KEPT_RUNS, _KEPT_ROWS = 3, 2_000
_PURPOSE = (
    "An eval asks a set of questions and scores the answers. It can compare ways to search this "
    "repository, an agent with and without ktw, or a model with and without search.",
    "Try the search eval first: start a run, then press Enter twice. It works offline, costs "
    "nothing and makes its own questions.",
    "A run continues in the background after you quit.",
)


class EvalsLocation(NamedTuple):
    """Where the user is in the pane."""

    run: str = ""
    """Whose samples are listed; empty for the list of runs."""
    against: str = ""
    """The run that it is compared with, if any."""
    row: str = ""
    """Empty for the first, which in a live run is always the newest."""
    selection: SampleFilter = SampleFilter()
    metric: int = 0


class EvalsContent(NamedTuple):
    """The list and the page for a location, and the data that the pane's actions need."""

    title: str
    rows: Sequence[Row]
    row: str
    page: Page
    position: str = ""
    info: RunInfo | None = None
    runs: Sequence[RunInfo] = ()
    sample: Sample | None = None
    refs: Sequence[SampleRef] = ()
    labelling: labels.LabellingProgress | None = None
    is_partial: bool = False


def failed(error: str) -> EvalsContent:
    page = notice("Not available", error, style="bad")
    return EvalsContent("Failed", [BLANK, message(error, "bad")], "", page)


class ContentLoader:
    """Loads content in one worker thread. It reads a large run a little at a time."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._results: dict[str, RunResults] = {}
        self._rows: dict[tuple[str, SampleRef], Row] = {}
        self._compared: tuple[object, compare.Comparison] | None = None

    @cached_property
    def _runs(self) -> RunStore:
        return RunStore(self._root)

    @cached_property
    def _reviewer(self) -> str:
        return user_name(self._root)

    def load(self, location: EvalsLocation) -> EvalsContent:
        runs, faults = self._runs.listing()
        by_id = {one.manifest.id: one for one in runs}
        if not location.run:
            content = self._run_list(location, by_id, faults)
        elif location.run not in by_id or location.against not in ("", *by_id):
            content = failed("This run no longer exists. Press Esc to list the others.")
        elif location.against:
            content = self._comparison(location, by_id[location.against], by_id[location.run])
        else:
            content = self._samples(location, by_id[location.run])
        return content._replace(runs=runs)

    def _read(self, info: RunInfo) -> RunResults:
        folder = str(info.run.folder)
        self._results[folder] = results = self._results.pop(folder, None) or RunResults(info.run)
        for old in list(self._results)[:-_KEPT_RUNS]:
            del self._results[old]
        return results.read(seconds=_READ_SECONDS)

    def _labelling(self, info: RunInfo, results: RunResults) -> labels.LabellingProgress | None:
        if not info.manifest.is_calibration:
            return None
        return labels.progress(self._root, results, self._reviewer)

    def _run_list(
        self, location: EvalsLocation, by_id: dict[str, RunInfo], faults: list[str]
    ) -> EvalsContent:
        now = time.time()
        listed = [rows.run_row(one, now) for one in by_id.values()]
        listed += [message(glyphs.warning(fault), "warn") for fault in faults]
        title = counted(len(by_id), "run")
        if not by_id:
            listed = listed or [BLANK, message("No runs yet.", "strong")]
            page = notice("Evals", *_PURPOSE, steps={"start": "Start a run"})
            return EvalsContent(title, listed, "", page)
        info = by_id.get(location.row.partition(":")[2]) or next(iter(by_id.values()))
        row = target("run", info.manifest.id)
        try:
            results = self._read(info)
            labelling = self._labelling(info, results)
        except BadInput as error:
            return failed(str(error))._replace(title=title, rows=listed, row=row)
        if results.share_read >= 1:
            info = info.recounted(results)
            listed[list(by_id).index(info.manifest.id)] = rows.run_row(info, now)
        page = run_page(info, results, labelling, location.metric, now)
        content = EvalsContent(title, listed, row, page, info=info, labelling=labelling)
        return content._replace(is_partial=results.share_read < 1)

    def _samples(self, location: EvalsLocation, info: RunInfo) -> EvalsContent:
        results, manifest = self._read(info), info.manifest
        if results.share_read < 1:
            return _reading(info, results)
        labelling = self._labelling(info, results)
        hidden = labelling.answers if labelling and labelling.is_blind else {}
        given = labelling.given if labelling else {}
        selection = SampleFilter() if hidden else location.selection
        refs = list(reversed(results.refs.values()))
        chosen = selection.of(refs)
        named = [rows.only_name(selection.only) if selection.only else "", selection.cell]
        title = wording.dotted(counted(len(chosen), "sample"), *named, manifest.title)
        page = notice("Samples", "Press Esc to go back to the runs.")
        content = EvalsContent(printable(title), [], "", page)
        content = content._replace(info=info, refs=refs, labelling=labelling)
        if not chosen:
            empty = "No sample matches the filters." if refs else "No sample is done yet."
            return content._replace(rows=[BLANK, message(empty, "strong")])

        def row_of(ref: SampleRef) -> Row:
            if ref.key in hidden:
                return rows.blind_row(ref, hidden[ref.key], given.get(ref.key))
            if len(self._rows) > _KEPT_ROWS:
                self._rows.clear()
            if (known := (manifest.id, ref)) not in self._rows:
                self._rows[known] = rows.sample_row(ref, results.sample(ref))
            return self._rows[known]

        at = _position(location.row, chosen)
        ref, sample = chosen[at], results.sample(chosen[at])
        keys = ((ref.case, cell, ref.repeat) for cell in manifest.cells if cell != ref.cell)
        others = [results.refs[key] for key in keys if key in results.refs]
        page = pages.sample_page(sample, others, given.get(ref.key))
        page = pages.blind_page(sample) if ref.key in hidden else page
        content = content._replace(page=page, sample=sample)
        return _windowed(content, chosen, at, lambda n: row_of(chosen[n]))

    def _comparison(self, location: EvalsLocation, earlier: RunInfo, info: RunInfo) -> EvalsContent:
        before, after = self._read(earlier), self._read(info)
        for results in (before, after):
            if results.share_read < 1:
                return _reading(info, results)
        if any(b and b.is_blind for b in map(self._labelling, (earlier, info), (before, after))):
            return failed("Comparing would reveal the judges' votes. Label both runs first.")
        stamp = before, before.version, after, after.version
        if self._compared is None or self._compared[0] != stamp:
            self._compared = stamp, compare.compare(before, after)
        found, since = self._compared[1], earlier.manifest.short_id
        title = f"{found.broken:,} now fail, {found.fixed:,} now pass · since {since}"
        first, page = rows.COMPARISON_ROW, pages.comparison_page(found)
        empty = [first, BLANK, message("No result changed.", "strong")]
        content = EvalsContent(title, empty, first.key, page, info=info)
        if not (refs := [change.after.typical for change in found.changed]):
            return content
        at = _position(location.row, refs)
        old, new = before.sample(found.changed[at].before.typical), after.sample(refs[at])
        content = _windowed(
            content, refs, at, lambda n: rows.changed_row(found.changed[n], after.sample(refs[n]))
        )
        if at <= _ROWS_AROUND:
            content = content._replace(rows=[first, *content.rows])
        if location.row in ("", first.key):
            return content._replace(row=first.key, position="")
        page = pages.changed_page(old, new, (earlier.manifest, info.manifest))
        return content._replace(page=page, sample=new)


def _reading(info: RunInfo, results: RunResults) -> EvalsContent:
    listed = [BLANK, message(f"Reading the samples: {results.share_read:.0%}")]
    return EvalsContent("Samples", listed, "", notice("Samples"), info=info, is_partial=True)


def _position(row: str, refs: Sequence[SampleRef]) -> int:
    if (key := rows.sample_key(row)) is None:
        return len(refs) - 1 if row == LAST_ROW else 0
    return next((at for at, ref in enumerate(refs) if ref.case == key[0] and ref.key == key), 0)


def _windowed(
    content: EvalsContent, refs: Sequence[SampleRef], at: int, row_of: Callable[[int], Row]
) -> EvalsContent:
    near = range(max(at - _ROWS_AROUND, 0), min(at + _ROWS_AROUND, len(refs)))
    above = [message(f"↑ {near.start:,} more")] * bool(near.start)
    below = [message(f"↓ {len(refs) - near.stop:,} more")] * (near.stop < len(refs))
    return content._replace(
        rows=[*above, *map(row_of, near), *below],
        row=rows.sample_target(refs[at].key),
        position=f"{at + 1:,} of {len(refs):,}",
    )
