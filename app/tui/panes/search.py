"""The Search pane."""

from collections.abc import Sequence
from functools import partial
from time import perf_counter
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from ...core.search.catalog import Topic
from ...core.search.excerpt import Marks
from ...core.search.query import NEEDS_A_PERSON, has_part, toggle_part
from ...core.text import counted, printable
from ...widgets.dialogs import Picker
from ...widgets.row_list import Row, RowList
from .. import keys, pages
from ..jobs import Latest
from ..monitor import Monitor
from ..places import Place, split_target
from ..spans import BLANK, message
from .pane import Go
from .reading import ReadingPane
from .search_rows import filter_rows, result_rows, topic_rows
from .text_box import TextBox

_MIN_PAGE = 10
_MAX_RESTORED_HITS = 1_000
_OPEN_ALL_TOPICS_UP_TO = 100
# While someone types, the list matters and the reader can wait for a pause.
_TYPING_DELAY = 0.15
_FILTERED_BY_PICKER = ("status", "type", "evidence", "member")

_NO_ENTRIES = (
    "This pane searches the recorded reasons behind the code: Keep the Why entries, architecture "
    "decision records, or failing those any Markdown.",
    "This folder has none. Add a Markdown file, such as docs/decisions/0001-first-decision.md, "
    "and it appears here as soon as it is saved.",
)
_NO_HITS = (
    'Any word may match, but a "phrase" and every filter must.',
    "Try fewer filters or other words, or empty the box to browse by topic.",
)


class _Listing(NamedTuple):
    query: str
    rows: Sequence[Row]
    title: str
    has_more: bool = False
    marks: Marks = Marks()
    topics: Sequence[Topic] = ()


class SearchPane(ReadingPane):
    ACTIONS = keys.SEARCH
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(ACTIONS),
        # Reached only from the box: the list and the reader bind these keys themselves.
        Binding("up", "steer('move', -1)", show=False),
        Binding("down", "steer('move', 1)", show=False),
        Binding("pageup", "steer('page', -1)", show=False),
        Binding("pagedown", "steer('page', 1)", show=False),
    ]

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self.box = TextBox("Search", "Ask why, or type words, filters or an id")
        self.listing = _Listing("", (), "")
        self._asked = ""
        self._limit = _MIN_PAGE
        self._keep_view = False
        self._toggled: set[str] = set()
        self._searches = Latest(self, "search", self._found, self._failed)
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

    def go(self, place: Place) -> None:
        self._asked = self.box.value = printable(place.subject)
        self.box.cursor_position = len(self.box.value)
        self._start_over(place.row)

    async def settled(self) -> None:
        self._typed()
        await self._searches.settled()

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
        self._limit = max(_MIN_PAGE, self.list.size.height // 2 + 1)
        self._search()

    def _search(self) -> None:
        query = self.box.value
        if query.strip():
            self._searches.request(partial(self._hits, query, self._limit, self.wanted_row))
        else:
            self._searches.request(partial(self._topics, query, frozenset(self._toggled)))

    def _hits(self, query: str, limit: int, wanted: str) -> _Listing:
        started = perf_counter()
        results = self.workspace.find(query, limit=limit, typing=True)
        milliseconds = (perf_counter() - started) * 1000
        rows = result_rows(results)
        has_more = len(results.hits) < results.total
        is_missing = wanted and all(row.key != wanted for row in rows)
        if is_missing and has_more and limit < _MAX_RESTORED_HITS:
            return self._hits(query, limit * 4, wanted)
        count = counted(results.total, "hit")
        if has_part(query, NEEDS_A_PERSON):
            count = f"{results.total:,} waiting for a person"
        return _Listing(query, rows, f"{count} · {milliseconds:.0f} ms", has_more, results.marks)

    def _topics(self, query: str, toggled: frozenset[str]) -> _Listing:
        topics = self.workspace.topics()
        all_open = len(topics) == 1 or sum(t.entries for t in topics) <= _OPEN_ALL_TOPICS_UP_TO
        opened = {
            topic.name: self.workspace.topic_entries(topic.name)
            for topic in topics
            if all_open != (topic.name in toggled)
        }
        rows = topic_rows(topics, opened)
        return _Listing(query, rows, counted(len(topics), "topic"), topics=topics)

    def _found(self, listing: _Listing) -> None:
        self.listing = listing
        self._limit = max(self._limit, len(listing.rows) if listing.has_more else 0)
        self.list.border_title = Content(listing.title)
        self.list.show(listing.rows, self.wanted_row, in_place=self._keep_view)
        is_typing = self.box.has_focus and bool(listing.query) and not self._keep_view
        self.read_selection(after=_TYPING_DELAY if is_typing else 0.0)

    def _failed(self, error: str) -> None:
        self._found(_Listing(self.box.value, [BLANK, message(error, "bad")], "Failed"))

    def read_selection(self, *, after: float = 0.0) -> None:
        kind, value = split_target(self.list.key)
        if kind == "entry":
            self.read_entry(self.listing.marks, after)
        elif kind == "topic":
            topic = next(topic for topic in self.listing.topics if topic.name == value)
            self.reader.open(
                self.list.key,
                lambda: pages.topic_page(topic, self.workspace.topic_entries(value)),
                after=after,
            )
        elif self.monitor.condition.error:
            self.read_notice("Search", "The search resumes as soon as this is mended.")
        else:
            self.read_notice("Search", *(_NO_HITS if self.listing.query.strip() else _NO_ENTRIES))

    async def action_submit(self) -> None:
        self.action_leave()
        await self.settled()
        if split_target(self.list.key)[0] == "query":
            self.list.action_choose()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, value = split_target(event.key)
        if kind == "topic":
            self._toggled ^= {value}
            self.reload()
        elif kind == "query":
            self.post_message(Go(Place("search", value)))
        else:
            self.reader.focus()

    @on(RowList.NearEnd)
    def _load_more(self) -> None:
        if self.listing.has_more and not self._searches.is_running:
            self._limit *= 2
            self.reload()

    async def action_steer(self, action: str, step: int) -> None:
        await self.settled()
        await self.list.run_action(f"{action}({step})")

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
