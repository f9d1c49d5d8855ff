"""The Evals pane: what its keys and links do."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import on

from ....core.features.evals.sharing import export, labels
from ....core.features.evals.storage.folders import EXPORTS
from ....widgets.dialogs import Picker
from ....widgets.row_list import RowList
from ....widgets.styled_text import Followed
from ...common import keys
from ...common.jobs import error_of
from ...common.places import Place, split_target, target
from ...specs.actions import Action
from ..pane import Go
from . import forms as eval_forms
from . import rows as eval_rows
from .available_actions import peers
from .labelling import LabelForm
from .spec import SPEC
from .view import EvalsView


class EvalsPane(EvalsView):
    SPEC = SPEC

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_own = any(action == one.method for one in SPEC.actions)
        return action in (*self._offered(), "label") or not is_own

    def applies(self, action: Action) -> bool:
        return action.method in self._offered()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, run = split_target(event.key)
        if kind == "run":
            self.post_message(Go(Place("evals", run)))
        else:
            self.give_focus(self.reader)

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
        if text := self.entry or (self._info and self._info.manifest.id):
            self.desktop.copy(text)

    def action_expected(self) -> None:
        self.post_message(Go(self.place_of(self.entry)))

    def action_start(self) -> None:
        def ask(kind: str | None) -> None:
            if kind:
                self.app.push_screen(eval_forms.start_form(self._root, kind, self._select))

        self.app.push_screen(Picker("New run", eval_forms.kind_rows(), "enter choose"), ask)

    def action_resume(self) -> None:
        if info := self._info:
            self.app.push_screen(eval_forms.resume_form(info, lambda _: self.reload()))

    def action_cancel(self) -> None:
        if info := self._info:
            done = f"Cancelling. What is done is kept; {keys.key('retry')} resumes."
            self._perform(info.run.cancel, done)

    def action_export(self) -> None:
        if info := self._info:
            done = f"Exported to {EXPORTS}/{info.manifest.id}. Commit it for reviewers."
            notes: list[str] = []
            self._perform(lambda: notes.extend(export.export(self._root, info).notes), done, notes)

    def _perform(self, work: Callable[[], object], done: str, notes: Sequence[str] = ()) -> None:
        """The work may add to `notes`."""

        async def perform() -> None:
            fault = await error_of(work)
            (self.warn if fault else self.tell)(fault or " ".join([done, *notes]))
            self.reload()

        self.run_worker(perform(), group="errands", exit_on_error=False)

    def action_next_metric(self) -> None:
        self._move(metric=self._spot.metric + 1)

    def action_transcript(self) -> None:
        if (info := self._info) and self._scene.sample:
            path = info.run.folder / self._scene.sample.detail.transcript
            self.desktop.edit_file(str(path), 1)

    def action_filter(self) -> None:
        def toggle(chosen: str | None) -> None:
            if chosen:
                (field, value), now = split_target(chosen), self._spot.selection
                value = "" if getattr(now, field) == value else value
                self._move(selection=now._replace(**{field: value}), row="")

        is_judged = bool(self._info and self._info.manifest.judges)
        rows = eval_rows.filter_rows(self._scene.refs, self._spot.selection, is_judged=is_judged)
        self.app.push_screen(Picker("Filter", rows, "enter add or remove"), toggle)

    def action_compare(self) -> None:
        def compare(chosen: str | None) -> None:
            if chosen and info:
                subject = f"{info.manifest.id} {split_target(chosen)[1]}"
                self.post_message(Go(Place("evals", subject)))

        info = self._info
        rows = [eval_rows.run_row(one, 0) for one in peers(info, self._scene)]
        self.app.push_screen(Picker("Compare with", rows, "enter list what flipped"), compare)

    def action_label(self) -> None:
        if not ((info := self._info) and self._scene.blindfold and "label" in self._offered()):
            self.tell("Only a memory eval's calibration run takes labels.")
            return
        save = partial(labels.write_label, self._root, info.manifest)
        form = LabelForm(self._scene.blindfold, eval_rows.sample_key(self.list.key), save)
        if form.has_work:
            self.app.push_screen(form, lambda _: self._select(info.manifest.id))
        else:
            cure = f"To change one, open it and press {keys.key('label')}."
            self.tell(f"Every answer has your label. {cure}")
