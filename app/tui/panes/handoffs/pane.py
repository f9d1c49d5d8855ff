"""The Handoffs pane's widget."""

from functools import partial, reduce

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from ....core.features.handoffs.chains import UNREVIEWED, HandoffFilter, HandoffSummary
from ....core.features.handoffs.check import check_step
from ....core.sources.handoffs.handoff import ReviewVerdict
from ....core.sources.handoffs.steps import step_key
from ....core.system.text import printable
from ....widgets.dialogs import Picker
from ....widgets.row_list import RowList
from ...common import keys
from ...common.jobs import DebouncedWorker
from ...common.places import Place, split_target, target
from ...common.spans import BLANK, message
from ..pane import PaneServices
from ..reading import ReadingPane
from ..text_box import TextBox
from . import pages
from .dead_end_pages import check_page, ruled_out_page
from .listing import HandoffListing, listing_of
from .rows import filter_rows, filters_of, toggled
from .spec import SPEC

_PAGE = 40
_PURPOSE = (
    "A handoff is what an agent leaves for the next one: its goal, the state of the work, the next "
    "step, and the dead ends (ideas that were ruled out).",
    "Write one with `ktw handoff add FILE --topic NAME`, or have a model write one with "
    "`ktw handoff extract`. Markdown files in a handoffs/ folder are listed too.",
)


class HandoffsPane(ReadingPane):
    """Lists the handoffs, and shows the selected one, its changes or its topic's dead ends."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        prompt = f"Press {keys.key('type')} and type an idea, to see if it is a known dead end"
        self.box = TextBox("Next step", prompt)
        self._store = self.monitor.handoff_store
        self._selection = HandoffFilter()
        self._view = "handoff"
        self._visited = ""
        """A handoff that the user jumped to. It is listed whatever the filters say."""
        self._limit = _PAGE
        self._keep_view = False
        self._listing = HandoffListing(None, (), "")
        self._listings = DebouncedWorker(self, "handoffs", self._listed, self._failed)
        self._warm_up = DebouncedWorker[object](self, "dead ends", lambda _: None, lambda _: None)

    def compose(self) -> ComposeResult:
        yield self.box
        yield from super().compose()

    @property
    def _step(self) -> str:
        return split_target(self.list.key)[1]

    @property
    def _summary(self) -> HandoffSummary | None:
        return self._listing.chains.handoffs.get(self._step) if self._listing.chains else None

    @property
    def place(self) -> Place:
        return Place("handoffs", self._step, filters=filters_of(self._selection))

    @property
    def entry(self) -> str:
        return self._step if self._summary else ""

    @property
    def topic(self) -> str:
        return self._summary.topic if self._summary else ""

    def go(self, place: Place) -> None:
        self._view = "handoff"
        if place.filters is not None:
            self._selection, self._limit = reduce(toggled, place.filters, HandoffFilter()), _PAGE
        self._visit(place.subject)

    def _visit(self, step: str) -> None:
        self._visited, self._keep_view = step, False
        self.wanted_row = step and target("handoff", step)
        self._request()

    def reload(self) -> None:
        self._keep_view = self._keep_view or not self._listings.is_running
        self.wanted_row = self.wanted_row or self.list.key
        self._request()

    async def settled(self) -> None:
        await self._listings.settled()

    def _request(self) -> None:
        wanted = split_target(self.wanted_row)[1]
        self._listings.request(
            partial(listing_of, self._store, self._selection, self._limit, wanted, self._visited)
        )

    def _listed(self, listing: HandoffListing) -> None:
        self._listing = listing
        self.list.border_title = Content(listing.title)
        self.list.show(listing.rows, self.wanted_row, in_place=self._keep_view)
        self.read_selection()

    def _failed(self, error: str) -> None:
        self._listed(HandoffListing(None, [BLANK, message(error, "bad")], "Failed"))

    @on(RowList.NearEnd)
    def _load_more(self) -> None:
        if self._listing.has_more and not self._listings.is_running:
            self._limit *= 2
            self.reload()

    @on(RowList.Moved)
    def _end_check(self) -> None:
        self._view = "handoff" if self._view == "check" else self._view

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.give_focus(self.reader)

    def read_selection(self, *, after: float = 0.0) -> None:
        store, summary, view = self._store, self._summary, self._view
        topic = summary.topic if summary else ""
        if view == "check" and step_key(self.box.value):
            load = partial(check_page, store, self.box.value, topic)
        elif summary and view in ("check", "ruled_out"):
            load = partial(ruled_out_page, store, topic)
        elif summary and view == "changes":
            load = partial(pages.changes_page, store, summary)
        elif summary:
            load = partial(pages.handoff_page, store, summary, self.monitor.state.problems)
        elif self._step:
            load = partial(pages.document_page, store, self._step)
        elif self._selection != HandoffFilter():
            self.read_notice("Handoffs", steps={"filter": "Change the filters"})
            return
        else:
            self.read_notice(
                "Handoffs", *_PURPOSE, steps={"contract": "See the fields that a handoff must have"}
            )
            return
        self.reader.open(f"{view} {self._step} {self.box.value}", load, after=after)

    @on(Input.Changed)
    def _typed(self) -> None:
        self.box.value = printable(self.box.value)
        if self.box.has_focus or self.box.value:
            self._view = "check"
            self.read_selection()

    def action_type(self) -> None:
        self.box.start_typing()
        self._typed()
        self._warm_up.request(lambda: check_step(self._store, "step"))

    def action_submit(self) -> None:
        self.give_focus(self.reader)

    def action_view(self, view: str) -> None:
        self._view = "handoff" if view == self._view else view
        self.read_selection()

    def action_step(self, direction: int) -> None:
        if not (self._listing.chains and self._step):
            return
        if step := self._listing.chains.step(self._step, direction):
            self._end_check()
            self._visit(step)
        else:
            self.app.clear_notifications()
            self.tell(
                f"No {'later' if direction > 0 else 'earlier'} handoff is linked to this one."
            )

    def action_filter(self) -> None:
        if chains := self._listing.chains:
            rows = filter_rows(chains, self._selection)
            self.app.push_screen(
                Picker("Filter", rows, "enter turns a filter on or off"), self._toggle
            )

    def action_unreviewed(self) -> None:
        self._toggle(target(UNREVIEWED))

    def _toggle(self, chosen: str | None) -> None:
        if chosen:
            self.go(Place("handoffs", filters=filters_of(toggled(self._selection, chosen))))

    async def action_record(self) -> None:
        await self.app.run_action("record_dead_end" if self._summary else "new_entry")

    def action_review(self, verdict: ReviewVerdict) -> None:
        from .dialogs import review_prompt  # The pane opens faster without the contract.

        if summary := self._summary:
            prompt = review_prompt(self.workspace.project.root, summary, verdict, self._written)
            self.app.push_screen(prompt)
        else:
            self.tell("Select a handoff first.")

    async def action_retract(self) -> None:
        from .dialogs import ask_to_retract

        if not (summary := self._summary):
            self.tell("Select a handoff first.")
        elif not await ask_to_retract(self.app, self._store, summary, self._written):
            self.tell("This handoff's topic has no dead end to retract.")

    def _written(self, told: str) -> None:
        self.tell(told)
        self.monitor.refresh()

    def action_contract(self) -> None:
        from .dialogs import ContractDialog

        self.app.push_screen(ContractDialog(self.workspace.project.root))

    def action_edit(self) -> None:
        summary = self._summary
        if summary and summary.path.endswith(".json"):
            offer = f"Press {keys.key('object')} to request changes."
            self.tell(f"This handoff cannot be edited. {offer}")
        elif self._step:
            self.desktop.edit_file(self._step, 1)
