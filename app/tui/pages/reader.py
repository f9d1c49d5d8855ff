"""The reader: the panel that shows the selected row in full."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from textual import on
from textual.content import Content

from ...core.index.excerpt import Highlights
from ...core.index.workspace import Workspace
from ...core.model.entry import COMMENT, COMMIT, Hit, Problem
from ...widgets.document import DocumentView
from ..common.jobs import DebouncedWorker
from .page import MAX_LINKS, Page, notice

_REST_SECONDS = 0.35
_LAYOUT_SECONDS = 0.25


def load_entry(
    workspace: Workspace, entry: str, problems: list[Problem], marks: Highlights
) -> Page:
    from ...core.features.graph.neighbourhood import neighbourhood_of
    from ...core.features.search.id_mentions import mentioned
    from ...core.features.timeline.history import history_of
    from . import entry_pages

    detail = workspace.entry(entry)
    hit = detail.hit
    if hit.kind == COMMENT:
        from .source_pages import comment_page

        return comment_page(workspace.project, detail, marks)
    around = neighbourhood_of(workspace, hit.id, depth=1, limit=MAX_LINKS, mentions=False)
    if hit.kind == COMMIT:
        from .source_pages import commit_page

        return commit_page(workspace.project.root, detail, around, marks)
    own = [p for p in problems if p.path == hit.path and hit.line <= p.line <= hit.end_line]
    page = entry_pages.entry_page(detail, around, own, marks, mentioned(workspace, detail.text))

    def with_history() -> Page:
        dated = entry_pages.with_history(page, history_of(workspace, detail))
        if workspace.index.is_partial:  # Reading the code would hold up a first index.
            return dated._replace(completed=None)
        return dated._replace(completed=lambda: _with_code(dated, workspace, hit))

    return page._replace(completed=with_history)


def _with_code(page: Page, workspace: Workspace, hit: Hit) -> Page:
    from .code_pages import with_code

    return with_code(page._replace(completed=None), workspace, hit)


class Reader(DocumentView):
    """Shows a page at once, and its slow parts when the selection stays on it."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("panel")
        self._opened = self._shown = ""
        self.page = Page("", ())
        self._is_whole = False
        self._pages = DebouncedWorker(self, "page", self._loaded, self._failed)
        self._completions = DebouncedWorker(
            self, "completion", partial(self._loaded, rest=0), self._failed
        )

    def open(self, key: str, load: Callable[[], Page], *, after: float = 0.0) -> None:
        """Opening the same key again keeps the scroll position, unless other words are marked."""
        self._opened = key
        self._completions.cancel()
        self._pages.request(lambda: self._load(load, key == self._shown), after=after)

    def _load(self, load: Callable[[], Page], is_reload: bool) -> Page:
        """A page on screen is replaced whole: without its slow parts it would jump."""
        page = load()
        while page.completed and is_reload and self._is_whole:
            page = page.completed()
        return page

    def _loaded(self, page: Page, rest: float = _REST_SECONDS) -> None:
        self._is_whole = page.completed is None
        self._put(page)
        if page.completed:
            self._completions.request(page.completed, after=rest)

    def _put(self, page: Page) -> None:
        self.border_title = Content(page.title)
        is_same = self._opened == self._shown and page.marks == self.page.marks
        self.page, self._shown = page, self._opened
        self.show(page.blocks, in_place=is_same)
        if is_same:
            self._describe()

    @on(DocumentView.Matched)
    def _describe(self) -> None:
        match = f"match {self.match + 1:,} of {len(self.matches):,}" * bool(self.matches)
        subtitle = " · ".join(filter(None, [match, self.page.summary]))
        self.border_subtitle = Content(subtitle) if subtitle else None

    async def settled(self) -> None:
        """Wait until the page that was last asked for is on screen, but not for long."""
        await self._pages.settled()
        deadline = time.monotonic() + _LAYOUT_SECONDS
        while self.is_behind and time.monotonic() < deadline:
            await asyncio.sleep(0.002)

    def _failed(self, message: str) -> None:
        self._put(notice("Not available", message, style="bad"))
