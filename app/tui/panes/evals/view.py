"""Keeping the Evals pane's list and page up to date with its location and with live runs."""

import asyncio
from operator import attrgetter
from typing import Any

from textual import on
from textual.content import Content

from ....core.features.evals.runs import RunInfo
from ....core.features.evals.scoring.results import SampleFilter
from ....widgets.row_list import RowList
from ...common.jobs import DebouncedWorker
from ...common.places import Place, split_target
from ...monitors.project import ProjectState
from ..pane import PaneServices
from ..reading import ReadingPane
from .content import LAST_ROW, ContentLoader, EvalsContent, EvalsLocation, failed

_SOON_SECONDS, _LIVE_SECONDS = 0.01, 0.15


class EvalsView(ReadingPane):
    """Lists the runs, one run's samples, or the results that differ between two runs."""

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._root = self.workspace.project.root
        self._loader = ContentLoader(self._root)
        self._location = EvalsLocation()
        self._shown: EvalsLocation | None = None
        self._content = failed("")
        self._cursor = ""
        self._worker = DebouncedWorker(self, "evals", self._show, self._failed)
        self._timer: asyncio.TimerHandle | None = None

    @property
    def place(self) -> Place:
        run, against, row, selection, _ = self._location
        return Place("evals", f"{run} {against}".strip(), row, (selection.only, selection.cell))

    @property
    def entry(self) -> str:
        """The entry that the selected sample should have found."""
        expected = self._content.sample.detail.expected if self._content.sample else []
        return next((item.entry for item in expected if item.entry), "")

    @property
    def _info(self) -> RunInfo | None:
        run = self._location.run or split_target(self.list.key)[1]
        return next((one for one in self._content.runs if one.manifest.id == run), None)

    def go(self, place: Place) -> None:
        """The subject is empty, a run's id, or the ids of two runs to compare."""
        run, _, against = place.subject.partition(" ")
        kept = self._location.selection if run == self._location.run else SampleFilter()
        selection = kept if place.filters is None else SampleFilter(*place.filters[:2])
        self._move(run=run, against=against, row=place.row, selection=selection)

    def _move(self, **changes: Any) -> None:
        self._location, self._cursor = self._location._replace(**changes), self.list.key
        self.reload()

    def reload(self) -> None:
        location = self._location
        self._worker.request(lambda: (location, self._loader.load(location)))

    def read_selection(self, *, after: float = 0.0) -> None:
        if self.list.key != self._cursor and _listed(self._shown) == _listed(self._location):
            self._move(row=self.list.key)

    async def settled(self) -> None:
        """Does not wait for a reload that only keeps a live run up to date."""
        if self._shown != self._location and not self._content.is_partial:
            await self._worker.settled()

    def _failed(self, error: str) -> None:
        self._show((self._location, failed(error)))

    def _show(self, found: tuple[EvalsLocation, EvalsContent]) -> None:
        (location, content), before, keys_before = found, self._content, self._available()
        is_same_list = _listed(location) == _listed(self._shown)
        if is_same_list and self.list.key != self._cursor:
            self.read_selection()  # The cursor has moved on, and its message has not arrived yet.
            return
        is_following = (
            location.run and not location.row and content.info and content.info.is_running
        )
        if content.row and not is_following:
            self._location = location = location._replace(row=content.row)
        self._shown, self._content = location, content
        if (content.rows, content.row) != (self.list.rows, self.list.key):
            self.list.show(content.rows, content.row, in_place=content.row == self.list.key)
        self._cursor = self.list.key
        self.set_class(bool(location.run), "-samples")
        if (content.title, content.position) != (before.title, before.position):
            self.list.border_title = Content(content.title)
            self.list.border_subtitle = Content(content.position) if content.position else None
        self.reader.open(f"{_listed(location)} {content.row}", lambda: content.page)
        if keys_before != self._available():
            self.refresh_bindings()
        self._schedule_poll()

    def _schedule_poll(self) -> None:
        if self._content.is_partial:
            self._poll_in(_SOON_SECONDS)
        elif any(one.is_running for one in self._content.runs):
            self._poll_in(_LIVE_SECONDS)

    def runs_changed(self) -> None:
        self._poll()

    def project_changed(self, before: ProjectState) -> None:
        """Exports and labels are files in the working tree."""
        if before.checks != self.monitor.state.checks:
            self._poll()

    def _poll_in(self, seconds: float) -> None:
        """Textual's own timer never fires if the process is held up for longer than that."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self.call_later, self._poll)

    def _poll(self) -> None:
        is_drawing = self.reader.is_behind and not self._content.is_partial
        if self.display and (is_drawing or self._worker.is_running):
            self._poll_in(_SOON_SECONDS)
        elif self.display:
            self.reload()

    def _comparable_runs(self) -> list[RunInfo]:
        if (info := self._info) is None:
            return []
        kind = attrgetter("manifest.kind", "manifest.is_calibration")
        return [one for one in self._content.runs if one is not info and kind(one) == kind(info)]

    def _available(self) -> set[str]:
        """The actions that apply to what is shown."""
        if (info := self._info) is None:
            return {"start"}
        content, status, is_own = self._content, info.status, info.run.is_private
        has_ended = is_own and not info.is_running
        applies = {
            "start": True,
            "copy_id": True,
            "expected": self.entry,
            "cancel": info.is_running,
            "resume": has_ended and (status.state != "finished" or status.counts.errors),
            "export": has_ended,
            "label": content.labelling and content.info and content.info.run is info.run,
        }
        if not (content.labelling and content.labelling.is_blind):
            applies |= {
                "filter": content.refs,
                "compare": self._comparable_runs(),
                "next_metric": not (self._shown and self._shown.run) and status.counts.done,
                "transcript": is_own and content.sample and content.sample.detail.transcript,
            }
        return {name for name, does in applies.items() if does}

    @on(RowList.Jumped)
    def _jumped(self, event: RowList.Jumped) -> None:
        if self._location.run:
            self._move(row=LAST_ROW if event.direction > 0 else "")


def _listed(location: EvalsLocation | None) -> object:
    return location and (location.run, location.against, location.selection)
