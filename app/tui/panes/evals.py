"""The Evals pane."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.binding import BindingType
from textual.content import Content

from ...core import actions
from ...core.actions import Action
from ...core.evals import export, labels
from ...core.evals.folders import EXPORTS
from ...core.evals.results import Selection
from ...core.evals.runs import Standing
from ...widgets.dialogs import Picker
from ...widgets.ink import Followed
from ...widgets.row_list import RowList
from .. import keys
from ..jobs import Latest, fault_of
from ..monitor import Condition
from ..places import Place, split_target, target
from . import eval_forms, eval_rows
from .eval_labelling import LabelForm
from .eval_offers import offered, peers
from .eval_scenes import LAST_ROW, Scene, Spot, Stage, failed
from .pane import Go, Kit
from .reading import ReadingPane

_SOON_SECONDS, _LIVE_SECONDS = 0.01, 0.15


class EvalsPane(ReadingPane):
    """Its subject is empty for the runs, a run's id for its samples, or two ids for their flips."""

    ACTIONS = actions.EVALS
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(ACTIONS)

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._root = self.workspace.project.root
        self._stage = Stage(self._root)
        self._spot = Spot()
        self._shown: Spot | None = None
        self._scene = failed("")
        self._cursor = ""
        self._scenes = Latest(self, "evals", self._show, self._failed)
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
    def _standing(self) -> Standing | None:
        run = self._spot.run or split_target(self.list.key)[1]
        return next((one for one in self._scene.standings if one.manifest.id == run), None)

    def go(self, place: Place) -> None:
        run, _, against = place.subject.partition(" ")
        kept = self._spot.selection if run == self._spot.run else Selection()
        selection = kept if place.filters is None else Selection(*place.filters[:2])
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

    def _show(self, found: tuple[Spot, Scene]) -> None:
        (spot, scene), before, keys_before = found, self._scene, self._offered()
        is_same_list = _listed(spot) == _listed(self._shown)
        if is_same_list and self.list.key != self._cursor:
            self.read_selection()  # The cursor has moved on, and its message is yet to come.
            return
        is_following = spot.run and not spot.row and scene.standing and scene.standing.is_running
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
        elif any(one.is_running for one in self._scene.standings):
            self._poll_in(_LIVE_SECONDS)

    def runs_changed(self) -> None:
        self._poll()

    def condition_changed(self, before: Condition) -> None:
        """Exports and labels are files in the working tree."""
        if before.looks != self.monitor.condition.looks:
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
        return offered(self._standing, self._scene, self._shown or Spot(), self.entry)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_own = any(action == one.method for one in self.ACTIONS)
        return action in (*self._offered(), "label") or not is_own

    def is_apt(self, action: Action) -> bool:
        return action.method in self._offered()

    @on(RowList.Jumped)
    def _jumped(self, event: RowList.Jumped) -> None:
        if self._spot.run:
            self._move(row=LAST_ROW if event.direction > 0 else "")

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, run = split_target(event.key)
        if kind == "run":
            self.post_message(Go(Place("evals", run)))
        else:
            self.reader.focus()

    @on(Followed)
    def _followed(self, event: Followed) -> None:
        if eval_rows.sample_key(event.target):
            event.stop()
            self.post_message(Go(self.place._replace(row=event.target, filters=())))

    def _select(self, run: str) -> None:
        self.post_message(Go(Place("evals", row=target("run", run))))

    def action_leave(self) -> None:
        if self.list.has_focus and self._spot.run:
            self._select(self._spot.run)
        super().action_leave()

    def action_copy_id(self) -> None:
        if text := self.entry or (self._standing and self._standing.manifest.id):
            self.desktop.copy(text)

    def action_expected(self) -> None:
        self.post_message(Go(self.place_of(self.entry)))

    def action_start(self) -> None:
        def ask(kind: str | None) -> None:
            if kind:
                self.app.push_screen(eval_forms.start_form(self._root, kind, self._select))

        self.app.push_screen(Picker("New run", eval_forms.kind_rows(), "enter choose"), ask)

    def action_resume(self) -> None:
        if standing := self._standing:
            self.app.push_screen(eval_forms.resume_form(standing, lambda _: self.reload()))

    def action_cancel(self) -> None:
        if standing := self._standing:
            done = f"Cancelling. What is done is kept; {keys.key('retry')} resumes."
            self._perform(standing.run.cancel, done)

    def action_export(self) -> None:
        if standing := self._standing:
            done = f"Exported to {EXPORTS}/{standing.manifest.id}. Commit it for reviewers."
            self._perform(partial(export.export, self._root, standing), done)

    def _perform(self, work: Callable[[], object], done: str) -> None:
        async def perform() -> None:
            fault = await fault_of(work)
            (self.complain if fault else self.tell)(fault or done)
            self.reload()

        self.run_worker(perform(), group="errands", exit_on_error=False)

    def action_next_metric(self) -> None:
        self._move(metric=self._spot.metric + 1)

    def action_transcript(self) -> None:
        if (standing := self._standing) and self._scene.sample:
            path = standing.run.folder / self._scene.sample.detail.transcript
            self.desktop.edit_file(str(path), 1)

    def action_filter(self) -> None:
        def toggle(chosen: str | None) -> None:
            if chosen:
                (field, value), now = split_target(chosen), self._spot.selection
                value = "" if getattr(now, field) == value else value
                self._move(selection=now._replace(**{field: value}), row="")

        is_judged = bool(self._standing and self._standing.manifest.judges)
        rows = eval_rows.filter_rows(self._scene.marks, self._spot.selection, is_judged=is_judged)
        self.app.push_screen(Picker("Filter", rows, "enter add or remove"), toggle)

    def action_compare(self) -> None:
        def compare(chosen: str | None) -> None:
            if chosen and standing:
                subject = f"{standing.manifest.id} {split_target(chosen)[1]}"
                self.post_message(Go(Place("evals", subject)))

        standing = self._standing
        rows = [eval_rows.run_row(one, 0) for one in peers(standing, self._scene)]
        self.app.push_screen(Picker("Compare with", rows, "enter list what flipped"), compare)

    def action_label(self) -> None:
        if not (
            (standing := self._standing) and self._scene.blindfold and "label" in self._offered()
        ):
            self.tell("Only a memory eval's calibration run takes labels.")
            return
        save = partial(labels.write_label, self._root, standing.manifest)
        form = LabelForm(self._scene.blindfold, eval_rows.sample_key(self.list.key), save)
        if form.has_work:
            self.app.push_screen(form, lambda _: self._select(standing.manifest.id))
        else:
            cure = f"To change one, open it and press {keys.key('label')}."
            self.tell(f"Every answer has your label. {cure}")


def _listed(spot: Spot | None) -> object:
    return spot and (spot.run, spot.against, spot.selection)
