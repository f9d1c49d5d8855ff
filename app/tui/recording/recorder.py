"""Recording and resolving in the workbench: from a key, through a form or a picker, to a diff."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rich.console import RenderableType
from textual.app import App

from ...core.features.records import resolve
from ...core.features.records.dead_ends import DeadEndDraft, dead_ends_of
from ...core.features.records.drafts import SourceDraft, draft_about, draft_from, plan_found
from ...core.features.records.editor import is_adr
from ...core.features.records.entry_ids import plan_ids
from ...core.features.records.init import plan_init
from ...core.features.records.linking import may_supersede
from ...core.features.records.merging.mending import plan_merge
from ...core.features.records.new_entry import can_record, plan_new, topics_for_new
from ...core.features.records.plan import RecordPlan, finish_interrupted
from ...core.features.records.record_draft import Draft
from ...core.features.records.stale_edits import plan_fix
from ...core.features.records.topic_files import suggested_topic
from ...core.model.entry import IN_CONFLICT, STATUSES, SUPERSEDED, Detail, Hit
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
from .record_form import RecordForm

_T = TypeVar("_T")
_MAX_TITLE = 44


class Recorder:
    """Opens the forms and pickers that change records, and writes the diff that is accepted."""

    def __init__(
        self, app: App[None], monitor: ProjectMonitor, go: Callable[[str], object]
    ) -> None:
        """`go` shows the entry with that id."""
        self._app, self._monitor, self._go = app, monitor, go
        self._workspace = monitor.workspace
        self._is_busy = False

    def init(self, then: Callable[[], None] = lambda: None) -> None:
        self._propose(partial(plan_init, self._workspace), then=then)

    def new_entry(self, topic: str = "", code: str = "") -> None:
        """`code` is the place that the user is looking at, which the form then names."""

        def ask(draft: Draft, topics: list[str]) -> None:
            own = suggested_topic(topic or draft.topic, topics)
            is_free = own in topics or self._workspace.project.members[0].configured
            start = draft._replace(topic=own if is_free else topics[0])
            plan = partial(plan_new, self._workspace, known_code=start.code)
            self._ask("New record", start, topics, plan)

        self._in_a_project(ask, partial(draft_about, self._workspace, code))

    def give_ids(self) -> None:
        self._propose(partial(plan_ids, self._workspace))

    def merge(self) -> None:
        self._propose(lambda: plan_merge(self._workspace.project).change)

    def promote(self, entry_id: str) -> None:
        """Drafts a record from a commit, a comment or a note."""

        def drafted(answer: tuple[SourceDraft, list[str], bool]) -> None:
            found, topics, is_ready = answer
            draft, origin, recorded, notes = found
            if recorded:
                self._show_recorded(recorded.id)
            elif is_ready:
                title = f"New record from {origin.kind} {origin.short_id}"
                warnings = [glyphs.warning(f"{_sentence(note)}.") for note in notes.values()]
                remarks = [f"Source: {draft.source}", *warnings]
                self._ask(title, draft, topics, partial(plan_found, workspace, found), remarks)
            else:
                self.init(then=partial(self.promote, entry_id))

        workspace = self._workspace
        self._open(lambda: (draft_from(workspace, entry_id), *self._places()), drafted)

    def resolve(self, entry_id: str) -> None:
        def offer(detail: Detail) -> None:
            if detail.hit.status == IN_CONFLICT and not is_adr(detail):
                self.merge()
                return
            title = printable(f"Status and links of “{shorten(detail.hit.title, _MAX_TITLE)}”")
            picker = Picker(title, rows.resolution_rows(detail), "enter see the diff")
            self._app.push_screen(picker, lambda key: self._resolve(detail, key) if key else None)

        self._open(partial(self._workspace.entry, entry_id), offer)

    def confirm(self, entry_id: str) -> None:
        self._propose(partial(resolve.plan_confirm, self._workspace, entry_id))

    def fix(self, entry_id: str, back: Callable[[], None] = lambda: None) -> None:
        self._propose(partial(plan_fix, self._workspace, entry_id), back=back)

    def from_dead_end(self, handoff_id: str) -> None:
        def offer(found: list[DeadEndDraft]) -> None:
            def chosen(key: str | None) -> None:
                if key:
                    self._record_dead_end(handoff_id, found[int(key)])

            title = "Record a dead end as an entry"
            self._app.push_screen(Picker(title, rows.dead_end_rows(found), "enter choose"), chosen)

        self._open(partial(self._dead_ends, handoff_id), offer)

    def _resolve(self, detail: Detail, key: str) -> None:
        hit, back = detail.hit, partial(self.resolve, detail.hit.id)
        workspace, title = self._workspace, shorten(hit.title, _MAX_TITLE)
        needs_reason = key == SUPERSEDED and not is_adr(detail)

        def pick(question: str, accepts: Callable[[Hit], bool]) -> None:
            finder = entry_finder(workspace, printable(question), accepts)
            self._app.push_screen(finder, lambda other: picked(other) if other else back())

        def picked(other: str) -> None:
            if key == rows.LINK:
                self._propose(partial(resolve.plan_link, workspace, hit.id, [other]), back=back)
            else:
                self._propose(partial(resolve.plan_supersede, workspace, hit.id, other), back=back)

        def set_status(form: RecordForm, reason: str) -> None:
            if needs_reason and not reason.strip():
                form.refuse("say why nothing replaces it")
            else:
                self._propose(partial(resolve.plan_status, workspace, hit.id, key, reason), form)

        if key == rows.SUPERSEDE:
            accepts = partial(may_supersede, workspace, hit)
            self._open(accepts, partial(pick, f"What replaces “{title}”?"))
        elif key == rows.LINK:
            pick(f"What is related to “{title}”?", lambda other: other.id != hit.id)
        elif key == rows.FIX:
            self.fix(hit.id, back)
        elif key in STATUSES:
            self._app.push_screen(forms.reason_form(title, key, set_status, is_needed=needs_reason))
        else:
            self._propose(partial(resolve.plan_confirm, self._workspace, hit.id, key), back=back)

    def _dead_ends(self, handoff_id: str) -> list[DeadEndDraft]:
        if found := dead_ends_of(self._workspace, handoff_id):
            return found
        raise NotFound("no handoff of this topic rules anything out")

    def _record_dead_end(self, handoff_id: str, dead_end: DeadEndDraft) -> None:
        def plan(draft: Draft) -> RecordPlan:
            for now in self._dead_ends(handoff_id):
                if now.entry and now.draft.rejected == dead_end.draft.rejected:
                    raise BadInput("someone recorded it in the meantime; search for it")
            return plan_new(self._workspace, draft)

        if dead_end.entry:
            self._show_recorded(dead_end.entry)
        else:
            title = f"New record from handoff {shorten(dead_end.handoff, _MAX_TITLE)}"
            self._in_a_project(partial(self._ask, title, plan=plan), lambda: dead_end.draft)

    def _show_recorded(self, entry_id: str) -> None:
        toasts.tell(self._app, "This entry records it already")
        self._go(entry_id)

    def _ask(
        self,
        title: str,
        start: Draft,
        topics: list[str],
        plan: Callable[[Draft], RecordPlan],
        remarks: Sequence[str] = (),
    ) -> None:
        def submit(form: RecordForm, draft: Draft) -> None:
            self._propose(partial(plan, draft), form)

        self._app.push_screen(
            forms.EntryForm(self._workspace, title, start, topics, submit, remarks)
        )

    def _in_a_project(
        self, then: Callable[[Draft, list[str]], None], draft: Callable[[], Draft]
    ) -> None:
        """Calls `then` with the draft and the topics, after offering to start a project."""

        def found(answer: tuple[Draft, list[str], bool]) -> None:
            if answer[2]:
                then(*answer[:2])
            else:
                self.init(then=partial(self._in_a_project, then, draft))

        self._open(lambda: (draft(), *self._places()), found)

    def _places(self) -> tuple[list[str], bool]:
        return topics_for_new(self._workspace), can_record(self._workspace)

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
                toasts.tell(self._app, _sentence(change.summary))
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

        toasts.tell(self._app, f"Done: {change.summary}")
        self._fetch(lambda: None, indexed)

    def _open(self, work: Callable[[], _T], dialog: Callable[[_T], None]) -> None:
        """Keys typed meanwhile go to the dialog. Not for a diff: one might accept it unseen."""
        self._fetch(work, dialog, name=OPENS_A_DIALOG)

    def _fetch(
        self,
        work: Callable[[], _T],
        then: Callable[[_T], None],
        form: RecordForm | None = None,
        *,
        name: str = "record",
    ) -> None:
        """Runs `work` in a thread, on the files as they are now, unless some is running."""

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


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
