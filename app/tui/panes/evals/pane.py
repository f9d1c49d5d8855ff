"""The Evals pane: what its keys and links do."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual import on

from ....core.features.evals.sharing import export, labels
from ....widgets.dialogs import Picker
from ....widgets.row_list import RowList
from ....widgets.styled_text import Followed
from ...common import keys, toasts
from ...common.jobs import error_of
from ...common.places import Place, split_target, target
from ...specs.actions import Action
from ..pane import Go
from . import forms, rows
from .labelling import LabelForm
from .spec import SPEC
from .view import EvalsView

_T = TypeVar("_T")


class EvalsPane(EvalsView):
    """Starts, follows and reviews eval runs."""

    SPEC = SPEC

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_own = any(action == one.method for one in SPEC.actions)
        return action in (*self._available(), "label") or not is_own

    def applies(self, action: Action) -> bool:
        return action.method in self._available()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, run = split_target(event.key)
        if kind == "run":
            self.post_message(Go(Place("evals", run)))
        else:
            self.give_focus(self.reader)

    @on(Followed)
    def _followed(self, event: Followed) -> None:
        if rows.sample_key(event.target):
            event.stop()
            self.post_message(Go(self.place._replace(row=event.target, filters=())))

    def _select(self, run: str) -> None:
        self.post_message(Go(Place("evals", row=target("run", run))))

    def action_leave(self) -> None:
        if self.list.has_focus and self._location.run:
            self._select(self._location.run)
        super().action_leave()

    def action_copy_id(self) -> None:
        if text := self.entry or (self._info and self._info.manifest.id):
            self.desktop.copy(text)

    def action_expected(self) -> None:
        self.post_message(Go(self.place_of(self.entry)))

    def action_start(self) -> None:
        def ask(kind: str | None) -> None:
            if kind:
                self.app.push_screen(forms.start_form(self._root, kind, self._select))

        self.app.push_screen(Picker("Start an eval", forms.kind_rows(), "enter choose"), ask)

    def action_resume(self) -> None:
        if info := self._info:
            self.app.push_screen(forms.resume_form(info, lambda _: self.reload()))

    def action_cancel(self) -> None:
        if info := self._info:
            done = f"Cancelling. Finished samples are kept; press {keys.key('retry')} to resume."
            self._perform(info.run.cancel, lambda _: done)

    def action_export(self) -> None:
        def done(made: export.ExportedRun) -> str:
            return " ".join([f"Exported to {made.path}. Commit it for reviewers.", *made.notes])

        if info := self._info:
            self._perform(partial(export.export, self._root, info), done)

    def _perform(self, work: Callable[[], _T], message: Callable[[_T], str]) -> None:
        """Runs `work` off the UI thread, and shows the message for its result, or its error."""

        async def perform() -> None:
            if error := await error_of(lambda: toasts.tell(self.app, message(work()))):
                self.warn(error)
            self.reload()

        self.run_worker(perform(), group="actions", exit_on_error=False)

    def action_next_metric(self) -> None:
        self._move(metric=self._location.metric + 1)

    def action_transcript(self) -> None:
        if (info := self._info) and self._content.sample:
            path = info.run.folder / self._content.sample.detail.transcript
            self.desktop.edit_file(str(path), 1)

    def action_filter(self) -> None:
        def toggle(chosen: str | None) -> None:
            if chosen:
                (field, value), now = split_target(chosen), self._location.selection
                value = "" if getattr(now, field) == value else value
                self._move(selection=now._replace(**{field: value}), row="")

        is_judged = bool(self._info and self._info.manifest.judges)
        listed = rows.filter_rows(self._content.refs, self._location.selection, is_judged=is_judged)
        self.app.push_screen(Picker("Filter", listed, "enter add or remove"), toggle)

    def action_compare(self) -> None:
        def compare(chosen: str | None) -> None:
            if chosen and info:
                subject = f"{info.manifest.id} {split_target(chosen)[1]}"
                self.post_message(Go(Place("evals", subject)))

        info = self._info
        listed = [rows.run_row(one, 0) for one in self._comparable_runs()]
        self.app.push_screen(Picker("Compare with", listed, "enter compare"), compare)

    def action_label(self) -> None:
        if not ((info := self._info) and self._content.labelling and "label" in self._available()):
            self.tell("Only a calibration run of the memory eval can be labelled.")
            return
        save = partial(labels.write_label, self._root, info.manifest)
        form = LabelForm(self._content.labelling, rows.sample_key(self.list.key), save)
        if form.has_work:
            self.app.push_screen(form, lambda _: self._select(info.manifest.id))
        else:
            hint = f"To change one, open it and press {keys.key('label')}."
            self.tell(f"Every answer has your label. {hint}")
