"""The Search pane."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from ...core import actions
from ...core.search.query import NEEDS_A_PERSON, has_part, toggle_part
from ...core.text import printable
from ...widgets.dialogs import Picker
from ...widgets.row_list import Row, RowList
from .. import keys
from ..jobs import Latest
from ..monitor import Condition
from ..places import Place, split_target
from ..reader import load_topic
from ..spans import BLANK, message
from . import search_listings as listings
from .code_queries import CHANGES
from .pane import Go, Kit
from .reading import ReadingPane
from .search_rows import REASONS, REFINED, Listing, filter_rows
from .text_box import TextBox

_MIN_PAGE = 10
# While someone types, the list matters and the reader can wait for a pause.
_TYPING_DELAY = 0.15
_REFINING_DELAY = 0.3
_BUILDER_DELAY = 5.0
_FILTERED_BY_PICKER = ("status", "type", "evidence", "member")

_NO_ENTRIES = (
    "This pane searches the recorded reasons behind the code: Keep the Why entries, architecture "
    "decision records, or failing those any Markdown.",
    "This folder has none. Whatever is added appears here as soon as it is saved.",
)
_FIRST_STEPS = {"init": "Start recording reasons here", "new": "Record the first entry"}
_STEPS_WITHOUT_HITS = {"type": "Ask in other words", "new": "Record the missing reason"}
_NO_HITS = (
    'Any word may match, but a "phrase" and every filter must.',
    "Try fewer filters or other words, or empty the box to browse by topic.",
)


class SearchPane(ReadingPane):
    ACTIONS = actions.SEARCH
    HINTED = ("type", "graph", "code", "back", "topic", "resolve", "new", "filter", "edit", "copy")
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(ACTIONS),
        # Reached only from the box: the list and the reader bind these keys themselves.
        Binding("up", "steer('move', -1)", show=False),
        Binding("down", "steer('move', 1)", show=False),
        Binding("pageup", "steer('page', -1)", show=False),
        Binding("pagedown", "steer('page', 1)", show=False),
    ]

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.box = TextBox("Search", "Ask why, or type words, filters or an id")
        self.listing = Listing("", (), "")
        self._asked = ""
        self._hinted: Sequence[str] = ()
        self._limit = _MIN_PAGE
        self._keep_view = False
        self._toggled: set[str] = set()
        self._searches = Latest(self, "search", self._found, self._failed)
        self._refinements = Latest(self, "refine", self._refined, self._not_refined)
        self._reasons = Latest(self, "reasons", self._explained, self._failed, deliver_all=True)
        self._filters = Latest(self, "filters", self._offer_filters, self._failed)

    def compose(self) -> ComposeResult:
        yield self.box
        yield from super().compose()

    @property
    def place(self) -> Place:
        return Place("search", self.box.value, self.list.key)

    @property
    def entry(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind == "entry" else ""

    @property
    def topic(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind == "topic" else ""

    @property
    def _is_project_empty(self) -> bool:
        indexed = self.monitor.condition.indexed
        return indexed is not None and not indexed.entries

    def hinted(self) -> Sequence[str]:
        is_queue = has_part(self.listing.query, NEEDS_A_PERSON)
        hinted = ("type", "back", "new", "filter") if self.topic else self.HINTED
        return tuple(dict.fromkeys(("resolve",) * is_queue + hinted))

    def invite_typing(self) -> None:
        self.box.start_typing()

    def board_changed(self) -> None:
        if self.topic:
            self.read_selection()

    def go(self, place: Place) -> None:
        self._asked = self.box.value = printable(place.subject)
        self.box.cursor_position = len(self.box.value)
        self._start_over(place.row)

    async def settled(self) -> None:
        self._typed()
        await self._searches.settled()
        if self.listing.stage == REASONS and not self.list.key:
            await self._reasons.settled()

    def condition_changed(self, before: Condition) -> None:
        """Reasons also depend on files that hold no entries."""
        if self._is_project_empty and not (before.indexed or self.box.value):
            self.action_leave()  # There is nothing to search, and the first steps are keys.
        if self.listing.stage == REASONS and before.looks != self.monitor.condition.looks:
            self.reload()
        else:
            super().condition_changed(before)

    def reload(self) -> None:
        self._keep_view = self._keep_view or not self._searches.is_running
        self.wanted_row = self.wanted_row or (self.list.key if self._keep_view else "")
        self._search()

    @on(Input.Changed)
    def _typed(self) -> None:
        if self.box.value != self._asked:
            self._asked = self.box.value = printable(self.box.value)
            self._start_over("")

    def _start_over(self, row: str) -> None:
        self.wanted_row, self._keep_view = row, False
        self._limit = max(_MIN_PAGE, (self.list.size.height or self.app.size.height) // 2 + 1)
        self._search()

    def _search(self) -> None:
        query = self.box.value
        self._refinements.cancel()
        self._reasons.cancel()
        stage = self.listing.stage if self._keep_view and self.listing.query == query else ""
        if not query.strip():
            self._searches.request(
                partial(listings.topics, self.workspace, query, frozenset(self._toggled))
            )
        elif stage == REASONS:
            self._explain()
        elif stage == REFINED:
            self._refine()
        else:
            self._searches.request(
                partial(listings.first, self.workspace, query, self._limit, self.wanted_row)
            )

    def _found(self, listing: Listing) -> None:
        self._show(listing)
        pause = _REFINING_DELAY if self.box.has_focus else 0.0
        if listing.stage == REASONS:
            self._explain()
        elif listing.may_be_code:
            self._explain(after=pause)
        elif listing.may_be_refined:
            self._refine(after=pause)

    def _explain(self, *, after: float = 0.0) -> None:
        work = partial(listings.reasons, self.workspace, self.listing.query)
        self._reasons.request(work, after=after)

    def _explained(self, listing: Listing) -> None:
        if listing.query == self.listing.query == self.box.value:
            if self.listing.stage == REASONS or any(row.key for row in listing.rows):
                self._show(listing)
            elif self.listing.may_be_refined:
                self._refine()

    def _refine(self, *, after: float = 0.0) -> None:
        query, limit = self.listing.query, self._limit

        def work() -> tuple[Listing, str]:
            wanted = self.wanted_row
            return listings.hits(self.workspace, query, limit, wanted, refined=True), wanted

        self._refinements.request(work, after=after)

    def _refined(self, result: tuple[Listing, str]) -> None:
        listing, sought = result
        wanted = self.wanted_row
        if wanted != sought and all(row.key != wanted for row in listing.rows):
            self._refine()  # The user moved meanwhile, to a hit that is now further down.
        elif listing.query == self.box.value:
            self._keep_view = self._keep_view or bool(wanted)
            self._show(listing)
            if listing.may_be_refined:
                self._keep_view = True
                self._refine(after=_BUILDER_DELAY)

    def _not_refined(self, error: str) -> None:
        rows = [*self.listing.rows, message(error, "warn")]
        self._show(self.listing._replace(rows=rows, title=f"{self.listing.title} · not refined"))

    def _show(self, listing: Listing) -> None:
        self.listing = listing
        self._limit = max(self._limit, len(listing.rows) if listing.has_more else 0)
        self.list.border_title = Content(listing.title)
        self.list.show(listing.rows, self.wanted_row, in_place=self._keep_view)
        is_typing = self.box.has_focus and bool(listing.query) and not self._keep_view
        self.read_selection(after=_TYPING_DELAY if is_typing else 0.0)

    def _failed(self, error: str) -> None:
        self._show(Listing(self.box.value, [BLANK, message(error, "bad")], "Failed"))

    def read_selection(self, *, after: float = 0.0) -> None:
        if self._hinted != (hinted := self.hinted()):
            self._hinted = hinted
            self.refresh_bindings()
        if self.entry:
            self.read_entry(self.listing.marks, after)
        elif self.topic:
            load = partial(load_topic, self.monitor, self.profiles.board, self.topic)
            self.reader.open(self.list.key, load, after=after)
        elif self.listing.notice:
            self.read_notice("Why", *self.listing.notice)
        elif self.listing.query.strip() and not self._is_project_empty:
            self.read_notice("Search", *_NO_HITS, steps=_STEPS_WITHOUT_HITS)
        else:
            self.read_notice("Search", *_NO_ENTRIES, steps=_FIRST_STEPS)

    async def action_submit(self) -> None:
        self.action_leave()
        await self.settled()
        if split_target(self.list.key)[0] == "query":
            self.list.action_choose()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, value = split_target(event.key)
        if kind == "topic" and not self.listing.query.strip():
            self._toggled ^= {value}
            self.reload()
        elif kind == "query":
            self.post_message(Go(Place("search", value)))
        else:
            self.wanted_row = event.key
            self.reader.focus()

    @on(RowList.NearEnd)
    def _load_more(self) -> None:
        is_refining = self._refinements.is_running and self.listing.stage != REFINED
        if self.listing.has_more and not (self._searches.is_running or is_refining):
            self._limit *= 2
            self.reload()

    async def action_steer(self, action: str, step: int) -> None:
        await self.settled()
        await self.list.run_action(f"{action}({step})")

    def action_changes(self) -> None:
        self.post_message(Go(Place("search", CHANGES)))

    def action_filter(self) -> None:
        query, values = self.box.value, self.workspace.field_values
        self._filters.request(
            lambda: filter_rows(query, {f: values(f) for f in _FILTERED_BY_PICKER})
        )

    def _offer_filters(self, rows: list[Row]) -> None:
        def apply(chosen: str | None) -> None:
            if chosen:
                self.post_message(Go(Place("search", toggle_part(self.box.value, chosen))))

        if self.screen.is_active:
            self.app.push_screen(Picker("Filter", rows, "enter add or remove"), apply)
