"""Recording and resolving in the workbench: from a key, through a form or a picker, to a diff."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from rich.console import RenderableType
from textual.app import App

from ...core.features.records import resolve
from ...core.features.records.change import RecordPlan, finish_interrupted
from ...core.features.records.init import plan_init
from ...core.features.records.new_entry import Draft, plan_new
from ...core.features.records.topic_files import known_topics, suggested_topic
from ...core.model.entry import STATUSES, SUPERSEDED, Detail
from ...core.system.errors import BadInput, NotFound
from ...core.system.text import printable, shorten
from ...widgets import glyphs
from ...widgets.dialogs import Picker
from ..common import toasts
from ..common.finders import entry_finder
from ..common.jobs import OPENS_A_DIALOG, DebouncedWorker
from ..monitors.project import ProjectMonitor
from . import forms, rows
from .diff_dialog import WRITTEN, DiffDialog, diff_blocks
from .forms import RecordForm

if TYPE_CHECKING:
    from ...core.features.records.dead_ends import DeadEndDraft
    from ...core.features.records.found import FoundReason

_T = TypeVar("_T")
_MAX_TITLE = 50


class Recorder:
    def __init__(
        self, app: App[None], monitor: ProjectMonitor, go: Callable[[str], object]
    ) -> None:
        """`go` shows the entry with that id."""
        self._app, self._monitor, self._go = app, monitor, go
        self._workspace = monitor.workspace
        self._is_busy = False

    def init(self) -> None:
        self._propose(partial(plan_init, self._workspace))

    def new_entry(self, topic: str = "") -> None:
        def ask(topics: list[str]) -> None:
            def submit(form: RecordForm, draft: Draft) -> None:
                self._propose(partial(plan_new, self._workspace, draft), form)

            start = Draft(suggested_topic(topic, topics))
            self._app.push_screen(forms.entry_form("New entry", start, topics, submit))

        self._in_a_project(ask)

    def promote(self, entry_id: str) -> None:
        """From a commit, a comment or a note. It is drafted again once a project has topics."""
        from ...core.features.records.found import draft_from, plan_found

        def ask(found: "FoundReason", topics: list[str]) -> None:
            def submit(form: RecordForm, draft: Draft) -> None:
                self._propose(partial(plan_found, self._workspace, found, draft), form)

            draft, origin = found.draft, found.origin
            title = f"New entry from {origin.kind} {origin.short_id}"
            notes = [
                glyphs.warning(f"{note[0].upper()}{note[1:]}.") for note in found.notes.values()
            ]
            remarks = [f"Source: {draft.source}", *notes, "", *draft.reason.split("\n\n")]
            self._app.push_screen(forms.entry_form(title, draft, topics, submit, remarks))

        def drafted(answer: tuple["FoundReason", list[str]]) -> None:
            if recorded := answer[0].recorded:
                self._tell("This entry records it already")
                self._go(recorded.id)
            elif self._workspace.project.members[0].configured:
                ask(*answer)
            else:
                again = partial(self.promote, entry_id)
                self._propose(partial(plan_init, self._workspace), then=again)

        workspace = self._workspace
        self._open(lambda: (draft_from(workspace, entry_id), [*known_topics(workspace)]), drafted)

    def resolve(self, entry_id: str) -> None:
        def offer(detail: Detail) -> None:
            title = printable(f"Resolve “{shorten(detail.hit.title, _MAX_TITLE)}”")
            picker = Picker(title, rows.resolution_rows(detail), "enter see the diff")
            self._app.push_screen(picker, lambda key: self._resolve(detail, key) if key else None)

        self._open(partial(self._workspace.entry, entry_id), offer)

    def from_dead_end(self, handoff_id: str) -> None:
        def offer(found: list["DeadEndDraft"]) -> None:
            def chosen(key: str | None) -> None:
                if key:
                    self._record_dead_end(handoff_id, found[int(key)])

            title = "Record a dead end as an entry"
            self._app.push_screen(Picker(title, rows.dead_end_rows(found), "enter choose"), chosen)

        self._open(partial(self._dead_ends, handoff_id), offer)

    def _resolve(self, detail: Detail, key: str) -> None:
        hit, back = detail.hit, partial(self.resolve, detail.hit.id)

        def supersede(by: str) -> None:
            self._propose(partial(resolve.plan_supersede, self._workspace, hit.id, by), back=back)

        def retire(form: RecordForm, reason: str) -> None:
            if reason:
                self._propose(partial(set_status, reason), form)
            else:
                form.refuse("say why nothing replaces it")

        set_status = partial(resolve.plan_status, self._workspace, hit.id, key)
        if key == rows.SUPERSEDE:
            title = printable(f"What replaces “{shorten(hit.title, _MAX_TITLE)}”?")
            finder = entry_finder(self._workspace, title, but=hit.id)
            self._app.push_screen(finder, lambda by: supersede(by) if by else back())
        elif key == SUPERSEDED and not resolve.is_adr(detail):
            self._app.push_screen(forms.reason_form(hit.title, retire))
        elif key in STATUSES:
            self._propose(set_status, back=back)
        else:
            self._propose(partial(resolve.plan_confirm, self._workspace, hit.id, key), back=back)

    def _dead_ends(self, handoff_id: str) -> list["DeadEndDraft"]:
        from ...core.features.records.dead_ends import dead_ends_of

        if found := dead_ends_of(self._workspace, handoff_id):
            return found
        raise NotFound("no handoff of this topic rules anything out")

    def _record_dead_end(self, handoff_id: str, dead_end: "DeadEndDraft") -> None:
        def plan(draft: Draft) -> RecordPlan:
            for now in self._dead_ends(handoff_id):
                if now.entry and now.draft.rejected == dead_end.draft.rejected:
                    raise BadInput("it has been recorded meanwhile; search for it")
            return plan_new(self._workspace, draft)

        def submit(form: RecordForm, draft: Draft) -> None:
            self._propose(partial(plan, draft), form)

        def ask(topics: list[str]) -> None:
            title = f"New entry from handoff {shorten(dead_end.handoff, _MAX_TITLE)}"
            self._app.push_screen(forms.entry_form(title, dead_end.draft, topics, submit))

        if dead_end.entry:
            self._tell("This entry records it already")
            self._go(dead_end.entry)
        else:
            self._in_a_project(ask)

    def _in_a_project(self, then: Callable[[list[str]], None]) -> None:
        """`then` is given the topics that can take an entry."""

        def found(topics: list[str]) -> None:
            if self._workspace.project.members[0].configured:
                then(topics)
            else:
                again = partial(self._in_a_project, then)
                self._propose(partial(plan_init, self._workspace), then=again)

        self._open(lambda: list(known_topics(self._workspace)), found)

    def _propose(
        self,
        plan: Callable[[], RecordPlan],
        form: RecordForm | None = None,
        *,
        back: Callable[[], None] = lambda: None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def planned(found: tuple[RecordPlan, list[RenderableType]]) -> None:
            change, blocks = found
            if form and not form.is_active:
                return
            if not change.edits:
                self._tell(change.summary[:1].upper() + change.summary[1:])
                return

            def closed(result: str | None) -> None:
                if result != WRITTEN:
                    back()
                    return
                if form:
                    form.dismiss()
                self._written(change, then)

            self._app.push_screen(DiffDialog(change, blocks, change.write), closed)

        self._fetch(lambda: (change := plan(), diff_blocks(change)), planned, form)

    def _written(self, change: RecordPlan, then: Callable[[], None]) -> None:
        def indexed(_: None) -> None:
            self._monitor.refresh()
            if change.entry:
                self._go(change.entry)
            then()

        self._tell(f"Done: {change.summary}")
        self._fetch(lambda: None, indexed)

    def _open(self, work: Callable[[], _T], dialog: Callable[[_T], None]) -> None:
        """Keys wait for a form or a picker. Not for a diff, which one might accept unseen."""
        self._fetch(work, dialog, name=OPENS_A_DIALOG)

    def _fetch(
        self,
        work: Callable[[], _T],
        then: Callable[[_T], None],
        form: RecordForm | None = None,
        *,
        name: str = "record",
    ) -> None:
        """Off the UI thread, on the files as they are now. A repeated key does nothing more."""

        def fresh() -> _T:
            finish_interrupted(self._workspace.project)
            self._workspace.refresh()
            return work()

        def deliver(result: _T) -> None:
            self._is_busy = False
            then(result)

        def fail(fault: str) -> None:
            self._is_busy = False
            if form and form.is_active:
                form.refuse(fault)
            else:
                toasts.warn(self._app, fault)

        if not self._is_busy:
            self._is_busy = True
            DebouncedWorker(self._app, name, deliver, fail).request(fresh)

    def _tell(self, message: str) -> None:
        toasts.tell(self._app, message)
