"""The Gate pane."""

from functools import partial
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from ....core.features.gate import cases
from ....core.features.gate.advice import Advice, advise
from ....core.features.gate.constraints import related_constraints
from ....core.features.gate.lint import lint_rules
from ....core.features.gate.loader import RuleLoader
from ....core.features.gate.matching import GateVerdict, evaluate, with_context
from ....core.features.gate.rules import MINIMAL, Rules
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
from .rows import RuleReport, Sheet, repository_sheet, sentence_of, verdict_sheet
from .spec import SPEC

_POLL_SECONDS = 1.0


class _Judged(NamedTuple):
    sentence: str
    rules: Rules
    verdict: GateVerdict
    advice: list[Advice]


class GatePane(Pane):
    SPEC = SPEC
    BINDINGS: ClassVar[list[BindingType]] = [
        # Reached only from the box: the lists bind it themselves.
        Binding("down", "leave", show=False),
    ]

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services, RowList(cursor_needs_focus=True).add_class("verdict"))
        here = self.workspace.path_from_root(".")
        self._loader = RuleLoader(self.workspace.project.root, services.knowledge_base, here=here)
        self.box = TextBox("Gate", "State the next move, such as: ready to build, decisions locked")
        self.side = RowList(cursor_needs_focus=True).add_class("panel", "repository")
        self._judged: _Judged | None = None
        self._related: SearchResults | None = None
        self._review: RuleReport | None = None
        self._sheets = {self.list: Sheet(), self.side: Sheet()}
        self._wanted_row = ""
        # Apart, so that neither a busy index nor a long suite holds up the verdict.
        self._verdicts = DebouncedWorker(self, "verdict", self._show_verdict, self._failed)
        self._searches = DebouncedWorker(
            self, "constraints", self._show_related, self._not_searched
        )
        self._reviews = DebouncedWorker(self, "cases", self._show_review, self.warn)
        self._writes = DebouncedWorker(self, "write", self._written, self.warn, deliver_all=True)

    def compose(self) -> ComposeResult:
        self.list.border_title, self.side.border_title = "Verdict", "Repository"
        yield self.box
        yield self.list
        yield self.side

    def on_mount(self) -> None:
        if self._loader.override:  # It may be a folder that nothing watches.
            self.set_interval(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        if self.display and not self._reviews.is_running:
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
        self._reviews.request(self._look_over)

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

    def _judge(self, sentence: str) -> _Judged:
        rules = self._loader.current()
        verdict = evaluate(rules, with_context(sentence, ""))
        return _Judged(sentence, rules, verdict, advise(verdict))

    def _look_over(self) -> RuleReport:
        rules, suite = self._loader.with_family(), cases.load_suite(self._loader.root)
        return RuleReport(rules, lint_rules(rules), suite.run(rules), suite.problems)

    def _show_verdict(self, judged: _Judged) -> None:
        is_another = not self._judged or self._judged.sentence != judged.sentence
        self._judged = judged
        self._draw_verdict(from_top=is_another)

    def _show_related(self, related: SearchResults) -> None:
        self._related = related
        self._draw_side()

    def _not_searched(self, _: str) -> None:
        self._related = None
        self._draw_side()

    def _show_review(self, review: RuleReport) -> None:
        self._review = review
        self._draw_side()

    def _failed(self, error: str) -> None:
        self._judged = None
        self._put(self.list, Sheet([BLANK, message(error, "bad")]))

    @on(RowList.Rewrapped)
    def _redraw(self) -> None:
        self._draw_verdict()
        self._draw_side()

    def _draw_verdict(self, *, from_top: bool = False) -> None:
        if self._judged:
            sheet = verdict_sheet(*self._judged[1:], self.list.text_width)
            self._put(self.list, sheet, from_top=from_top)
            is_minimal = self._judged.rules.source == MINIMAL
            self.list.border_subtitle = f"rules: {'minimal' if is_minimal else 'knowledge base'}"

    def _draw_side(self) -> None:
        if self._review:
            override, width = self._loader.override, self.side.text_width
            sheet = repository_sheet(self._review, self._related, override, width)
            self._put(self.side, sheet)
            self.side.border_subtitle = Content(sheet.summary) if sheet.summary else None

    def _put(self, panel: RowList, sheet: Sheet, *, from_top: bool = False) -> None:
        if self.screen.focused is self.box:
            self._wanted_row = ""  # Its panel would take the focus, and the typing with it.
        if sheet == self._sheets[panel] and not self._wanted_row:
            return
        self._sheets[panel] = sheet
        # Keeping an unseen cursor in place would scroll new rows above it out of view.
        stays_at_top = panel is self.side and self.list.has_focus and not panel.scroll_y
        if self._wanted_row and any(row.key == self._wanted_row for row in sheet.rows):
            panel.show(sheet.rows, self._wanted_row)
            self.give_focus(panel)
            self._wanted_row = ""
        elif from_top or stays_at_top or self.box.has_focus:
            panel.show(sheet.rows)
        else:
            panel.show(sheet.rows, panel.key, in_place=True)

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if sentence := self._sheets[self._active].sentences.get(event.key):
            self.post_message(Go(Place("gate", sentence, event.key)))
        elif self.entry:
            self.post_message(Go(self.place_of(self.entry)))
        else:
            self.action_edit()

    def action_edit(self) -> None:
        key = self._active.key
        if self.entry:
            self.desktop.edit_entry(self.entry)
        elif place := self._sheets[self._active].places.get(key):
            self.desktop.edit_file(*place)
        elif self._loader.override or (self._review and not self._review.rules.is_absent):
            self.tell("These rules are not in a file that can be opened here.")
        else:
            cure = f"Press {keys.key('init')} to write them into the repository."
            self.tell(f"These are the built-in rules. {cure}")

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
