"""Keeping the Evals pane's list and page in step with its place, and with a live run."""

import asyncio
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
from .available_actions import offered
from .content import LAST_ROW, ContentLoader, EvalsContent, EvalsLocation, failed

_SOON_SECONDS, _LIVE_SECONDS = 0.01, 0.15


class EvalsView(ReadingPane):
    """Its subject is empty for the runs, a run's id for its samples, or two ids for their flips."""

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._root = self.workspace.project.root
        self._stage = ContentLoader(self._root)
        self._spot = EvalsLocation()
        self._shown: EvalsLocation | None = None
        self._scene = failed("")
        self._cursor = ""
        self._scenes = DebouncedWorker(self, "evals", self._show, self._failed)
        self._timer: asyncio.TimerHandle | None = None

    @property
    def place(self) -> Place:
        run, against, row, selection, _ = self._spot
        return Place("evals", f"{run} {against}".strip(), row, (selection.only, selection.cell))

    @property
    def entry(self) -> str:
        """The one that the selected sample should have found."""
        expected = self._scene.sample.detail.expected if self._scene.sample else []
        return next((item.entry for item in expected if item.entry), "")

    @property
    def _info(self) -> RunInfo | None:
        run = self._spot.run or split_target(self.list.key)[1]
        return next((one for one in self._scene.runs if one.manifest.id == run), None)

    def go(self, place: Place) -> None:
        run, _, against = place.subject.partition(" ")
        kept = self._spot.selection if run == self._spot.run else SampleFilter()
        selection = kept if place.filters is None else SampleFilter(*place.filters[:2])
        self._move(run=run, against=against, row=place.row, selection=selection)

    def _move(self, **changes: Any) -> None:
        self._spot, self._cursor = self._spot._replace(**changes), self.list.key
        self.reload()

    def reload(self) -> None:
        spot = self._spot
        self._scenes.request(lambda: (spot, self._stage.scene(spot)))

    def read_selection(self, *, after: float = 0.0) -> None:
        if self.list.key != self._cursor and _listed(self._shown) == _listed(self._spot):
            self._move(row=self.list.key)

    async def settled(self) -> None:
        """Not for a look that only keeps a live run up to date."""
        if self._shown != self._spot and not self._scene.is_partial:
            await self._scenes.settled()

    def _failed(self, error: str) -> None:
        self._show((self._spot, failed(error)))

    def _show(self, found: tuple[EvalsLocation, EvalsContent]) -> None:
        (spot, scene), before, keys_before = found, self._scene, self._offered()
        is_same_list = _listed(spot) == _listed(self._shown)
        if is_same_list and self.list.key != self._cursor:
            self.read_selection()  # The cursor has moved on, and its message is yet to come.
            return
        is_following = spot.run and not spot.row and scene.info and scene.info.is_running
        if scene.row and not is_following:
            self._spot = spot = spot._replace(row=scene.row)
        self._shown, self._scene = spot, scene
        if (scene.rows, scene.row) != (self.list.rows, self.list.key):
            self.list.show(scene.rows, scene.row, in_place=scene.row == self.list.key)
        self._cursor = self.list.key
        self.set_class(bool(spot.run), "-samples")
        if (scene.title, scene.position) != (before.title, before.position):
            self.list.border_title = Content(scene.title)
            self.list.border_subtitle = Content(scene.position) if scene.position else None
        self.reader.open(f"{_listed(spot)} {scene.row}", lambda: scene.page)
        if keys_before != self._offered():
            self.refresh_bindings()
        self._look_again()

    def _look_again(self) -> None:
        if self._scene.is_partial:
            self._poll_in(_SOON_SECONDS)
        elif any(one.is_running for one in self._scene.runs):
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
        is_drawing = self.reader.is_behind and not self._scene.is_partial
        if self.display and (is_drawing or self._scenes.is_running):
            self._poll_in(_SOON_SECONDS)
        elif self.display:
            self.reload()

    def _offered(self) -> set[str]:
        return offered(self._info, self._scene, self._shown or EvalsLocation(), self.entry)

    @on(RowList.Jumped)
    def _jumped(self, event: RowList.Jumped) -> None:
        if self._spot.run:
            self._move(row=LAST_ROW if event.direction > 0 else "")


def _listed(spot: EvalsLocation | None) -> object:
    return spot and (spot.run, spot.against, spot.selection)
