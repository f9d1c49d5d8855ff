"""The Gate pane's widget."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from ....core.features.gate import cases
from ....core.features.gate.answer import GateAnswer, check_sentence
from ....core.features.gate.case_report import run_cases
from ....core.features.gate.constraints import related_constraints
from ....core.features.gate.lint import lint_rules
from ....core.features.gate.loader import RuleLoader
from ....core.features.gate.matching import with_context
from ....core.index.search.finder import SearchResults
from ....core.system.text import printable
from ....widgets.row_list import RowList
from ...common import keys
from ...common.jobs import DebouncedWorker
from ...common.places import Place, split_target
from ...common.spans import BLANK, message
from ...monitors.project import ProjectState
from ..pane import Go, Pane, PaneServices
from ..text_box import TextBox
from .rows import PanelContent, RuleReport, rules_panel, sentence_of, verdict_panel
from .spec import SPEC

_POLL_SECONDS = 1.0


class GatePane(Pane):
    """Shows the verdict on a sentence while it is typed, beside the rules and their tests."""

    SPEC = SPEC
    BINDINGS: ClassVar[list[BindingType]] = [
        # Reached only from the box: the lists bind it themselves.
        Binding("down", "leave", show=False),
    ]

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services, RowList(cursor_needs_focus=True).add_class("verdict"))
        here = self.workspace.path_from_root(".")
        self._loader = RuleLoader(self.workspace.project.root, services.knowledge_base, here=here)
        self.box = TextBox("Next step", "Say what you want to do next, and what is already done")
        self.side = RowList(cursor_needs_focus=True).add_class("panel", "repository")
        self._answer: GateAnswer | None = None
        self._related: SearchResults | None = None
        self._report: RuleReport | None = None
        self._contents = {self.list: PanelContent(), self.side: PanelContent()}
        self._wanted_row = ""
        # Separate workers, so that neither a busy index nor many test cases delay the verdict.
        self._verdicts = DebouncedWorker(self, "verdict", self._show_verdict, self._failed)
        self._searches = DebouncedWorker(
            self, "constraints", self._show_related, lambda _: self._show_related(None)
        )
        self._reports = DebouncedWorker(self, "cases", self._show_report, self.warn)
        self._writes = DebouncedWorker(self, "write", self._written, self.warn, deliver_all=True)

    def compose(self) -> ComposeResult:
        self.list.border_title, self.side.border_title = "Verdict", "Rules and tests"
        yield self.box
        yield self.list
        yield self.side

    def on_mount(self) -> None:
        if self._loader.override:  # It may be a folder that nothing watches.
            self.set_interval(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        if self.display and not self._reports.is_running:
            self.reload()

    @property
    def _active(self) -> RowList:
        return self.side if self.side.has_focus else self.list

    @property
    def place(self) -> Place:
        return Place("gate", self.box.value, self._active.key)

    @property
    def entry(self) -> str:
        kind, value = split_target(self._active.key)
        return value if kind == "entry" else ""

    def go(self, place: Place) -> None:
        self.box.value = printable(place.subject)
        self.box.cursor_position = len(self.box.value)
        self._wanted_row = place.row
        self.reload()

    def invite_typing(self) -> None:
        self.box.start_typing()

    def resume(self) -> None:
        self.invite_typing()
        self.reload()

    def reload(self) -> None:
        self._typed()
        self._reports.request(self._test_rules)

    def project_changed(self, before: ProjectState) -> None:
        if before.checks != self.monitor.state.checks:
            self.reload()

    async def settled(self) -> None:
        await self._verdicts.settled()

    @on(Input.Changed)
    def _typed(self) -> None:
        sentence = self.box.value = printable(self.box.value)
        self._verdicts.request(partial(self._judge, sentence))
        self._searches.request(partial(related_constraints, self.workspace, sentence))

    def _judge(self, sentence: str) -> GateAnswer:
        return check_sentence(self._loader.current(), with_context(sentence, ""))

    def _test_rules(self) -> RuleReport:
        return (report := run_cases(self._loader)), lint_rules(report.rules)

    def _show_verdict(self, answer: GateAnswer) -> None:
        is_another = not self._answer or self._answer.verdict.text != answer.verdict.text
        self._answer = answer
        self._draw_verdict(from_top=is_another)

    def _show_related(self, related: SearchResults | None) -> None:
        self._related = related
        self._draw_side()

    def _show_report(self, report: RuleReport) -> None:
        self._report = report
        self._draw_side()

    def _failed(self, error: str) -> None:
        self._answer = None
        self._fill(self.list, PanelContent([BLANK, message(error, "bad")]))

    @on(RowList.Rewrapped)
    def _redraw(self) -> None:
        self._draw_verdict()
        self._draw_side()

    def _draw_verdict(self, *, from_top: bool = False) -> None:
        if self._answer:
            content = verdict_panel(self._answer, self.list.text_width)
            self._fill(self.list, content, from_top=from_top)

    def _draw_side(self) -> None:
        if self._report:
            override, width = self._loader.override, self.side.text_width
            content = rules_panel(self._report, self._related, override, width)
            self._fill(self.side, content)

    def _fill(self, panel: RowList, content: PanelContent, *, from_top: bool = False) -> None:
        if self.screen.focused is self.box:
            self._wanted_row = ""  # Its panel would take the focus, and the typing with it.
        if content == self._contents[panel] and not self._wanted_row:
            return
        self._contents[panel], panel.border_subtitle = content, Content(content.summary)
        # Keeping an unseen cursor in place would scroll new rows above it out of view.
        stays_at_top = panel is self.side and self.list.has_focus and not panel.scroll_y
        if self._wanted_row and any(row.key == self._wanted_row for row in content.rows):
            panel.show(content.rows, self._wanted_row)
            self.give_focus(panel)
            self._wanted_row = ""
        elif from_top or stays_at_top or self.box.has_focus:
            panel.show(content.rows)
        else:
            panel.show(content.rows, panel.key, in_place=True)

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if sentence := self._contents[self._active].sentences.get(event.key):
            self.post_message(Go(Place("gate", sentence, event.key)))
        elif self.entry:
            self.post_message(Go(self.place_of(self.entry)))
        else:
            self.action_edit()

    def action_edit(self) -> None:
        if self.entry:
            self.desktop.edit_entry(self.entry)
        elif place := self._contents[self._active].places.get(self._active.key):
            self.desktop.edit_file(*place)
        elif self._loader.override or (self._report and not self._report[0].rules.is_absent):
            self.tell("These rules are not in a file that can be opened here.")
        else:
            offer = f"Press {keys.key('init')} to copy them into the repository, for editing."
            self.tell(f"These are the built-in rules. {offer}")

    def action_submit(self) -> None:
        self.action_leave()

    def action_type(self) -> None:
        self.box.start_typing()

    async def action_save_case(self) -> None:
        await self._writes.settled()
        self._writes.request(partial(self._save, self.box.value))

    def _save(self, sentence: str) -> str:
        saved = cases.load_suite(self._loader.root).cases
        parts = next((case[:2] for case in saved if sentence_of(case) == sentence), (sentence, ""))
        case = cases.save_verdict(self._loader, *parts)
        return " ".join([f"The sentence is {case.message}.", *case.notes])

    def action_write_rules(self) -> None:
        self._writes.request(lambda: f"Wrote {' and '.join(self._loader.write_built_in())}")

    def _written(self, report: str) -> None:
        self.tell(report)
        self.reload()
