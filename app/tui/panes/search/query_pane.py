"""Keeps Search's list in step with its box: quick hits first, then the slower stages."""

from functools import partial

from textual import on
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Input

from ....core.system.text import printable
from ....widgets.row_list import RowList
from ...common.jobs import DebouncedWorker
from ...common.places import Place
from ...common.spans import BLANK, message
from ...monitors.waiting import queues
from ..pane import PaneServices
from ..reading import ReadingPane
from ..text_box import TextBox
from . import home, listings
from .rows import REASONS, REFINED, SearchListing

_MIN_PAGE = 10
# While someone types, the list matters and the reader can wait for a pause.
_TYPING_DELAY = 0.15
# A thread that loads a page would slow down the painting of the list.
_PAINT_DELAY = 0.02
_REFINING_DELAY = 0.3
_BUILDER_DELAY = 5.0
_FILLING_SECONDS = 1.0
_EXTRAS_DELAY = 0.1


class QueryPane(ReadingPane):
    """The part of the Search pane that answers the query as it is typed."""

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self.box = TextBox("Search", "Type a question, keywords, a file's path or an entry's id")
        self.listing = SearchListing("", (), "")
        self._asked = ""
        self._home_asked: tuple[object, ...] = ()
        self._limit = _MIN_PAGE
        self._keep_view = self._has_left_box = False
        self._toggled: set[str] = set()
        self._searches = DebouncedWorker(self, "search", self._found, self._failed)
        self._refinements = DebouncedWorker(self, "refine", self._refined, self._not_refined)
        self._reasons = DebouncedWorker(
            self, "reasons", self._explained, self._failed, deliver_all=True
        )
        self.extras = home.HomeExtras()
        # They are slow to find, so typing must not throw them away.
        self._extras = DebouncedWorker(
            self, "extras", self._extras_found, self.warn, deliver_all=True
        )
        self._refill: Timer | None = None

    @property
    def is_home(self) -> bool:
        return not self.listing.query.strip()

    def on_mount(self) -> None:
        self.list.show([BLANK, message("Reading the repository…")])

    def go(self, place: Place) -> None:
        self._asked = self.box.value = printable(place.subject)
        self.box.cursor_position = len(self.box.value)
        self._start_over(place.row)

    def action_leave(self) -> None:
        self._has_left_box = True
        super().action_leave()

    async def settled(self) -> None:
        self._typed()
        await self._searches.settled()
        if self.listing.stage == REASONS and not self.list.key:
            await self._reasons.settled()

    def reload(self) -> None:
        """Until the user moves or leaves the box, a list that fills keeps its top selected."""
        is_filling = self.is_home or self.listing.is_partial
        is_unread = self.box.has_focus or not (self._has_left_box or self.reader.has_focus)
        if is_filling and is_unread and not (self.wanted_row or self.list.scroll_y):
            self._keep_view = False
            self._search()
            return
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
        self._has_left_box = False
        self._limit = max(_MIN_PAGE, (self.list.size.height or self.app.size.height) // 2 + 1)
        self._search()

    def _search(self) -> None:
        query = self.box.value
        self._refinements.cancel()
        self._extras.cancel()
        self._reasons.cancel()
        self._home_asked = () if query.strip() else self._home_asked
        stage = self.listing.stage if self._keep_view and self.listing.query == query else ""
        if not query.strip():
            self._list_home(query)
        elif stage == REASONS:
            self._explain()
        elif stage == REFINED:
            self._refine()
        else:
            self._searches.request(
                partial(listings.first, self.workspace, query, self._limit, self.wanted_row)
            )

    def _list_home(self, query: str) -> None:
        """A start asks twice for the same list, and a second request would discard the first."""
        state = self.monitor.state
        waiting = queues(state, self.profiles.snapshot)
        request = home.HomeRequest(
            frozenset(self._toggled), waiting, self.app.size.height, self.extras
        )
        asked = query, state, request
        if not (asked == self._home_asked and self._searches.is_running):
            self._home_asked = asked
            self._searches.request(partial(home.listing, self.workspace, query, request))

    def _found(self, listing: SearchListing) -> None:
        self._show(listing)
        pause = _REFINING_DELAY if self.box.has_focus else 0.0
        if self.is_home:
            self._find_extras()
        elif listing.stage == REASONS:
            self._explain()
        elif listing.may_be_code:
            self._explain(after=pause)
        elif listing.may_be_refined:
            self._refine(after=pause)

    def _find_extras(self) -> None:
        project_state = self.monitor.state
        state = f"{project_state.key} {project_state.repo}"

        def work() -> home.HomeExtras:
            if state == self.extras.state:  # They were being found when this was asked for.
                return self.extras
            return home.extras(self.workspace, state, self.monitor.stopped)

        if project_state.indexed and not self.listing.is_partial and state != self.extras.state:
            self._extras.request(work, after=_EXTRAS_DELAY)

    def _extras_found(self, extras: home.HomeExtras) -> None:
        before, self.extras = self.extras, extras
        if self.is_home and before[1:] != extras[1:]:
            self.reload()

    def _explain(self, *, after: float = 0.0) -> None:
        work = partial(listings.reasons, self.workspace, self.listing.query)
        self._reasons.request(work, after=after)

    def _explained(self, listing: SearchListing) -> None:
        if listing.query == self.listing.query == self.box.value:
            if self.listing.stage == REASONS or any(row.key for row in listing.rows):
                self._show(listing)
            elif self.listing.may_be_refined:
                self._refine()

    def _refine(self, *, after: float = 0.0) -> None:
        query, limit = self.listing.query, self._limit

        def work() -> tuple[SearchListing, str]:
            wanted = self.wanted_row
            return listings.hits(self.workspace, query, limit, wanted, refined=True), wanted

        self._refinements.request(work, after=after)

    def _refined(self, result: tuple[SearchListing, str]) -> None:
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
        self._show(
            self.listing._replace(rows=rows, title=f"{self.listing.title} · keyword search only")
        )

    def _show(self, listing: SearchListing) -> None:
        self.listing = listing
        self._limit = max(self._limit, len(listing.rows) if listing.has_more else 0)
        is_early = listing.stage == REASONS and self.monitor.state.progress
        self.list.border_title = Content(listing.title + " so far" * bool(is_early))
        if self._refill:
            self._refill.stop()
        if listing.is_partial:
            self._refill = self.set_timer(_FILLING_SECONDS, self._filled_further)
        wanted = self.wanted_row or listing.first_row
        self.list.show(listing.rows, wanted, in_place=self._keep_view)
        is_typing = self.box.has_focus and bool(listing.query) and not self._keep_view
        self.read_selection(after=_TYPING_DELAY if is_typing else _PAINT_DELAY)

    def _filled_further(self) -> None:
        if self.display and not self._searches.is_running:
            self.reload()

    def _failed(self, error: str) -> None:
        self._show(SearchListing(self.box.value, [BLANK, message(error, "bad")], "Failed"))

    @on(RowList.NearEnd)
    def _load_more(self) -> None:
        is_refining = self._refinements.is_running and self.listing.stage != REFINED
        if self.listing.has_more and not (self._searches.is_running or is_refining):
            self._limit *= 2
            self.reload()
