"""The right-hand panel of a pane: loads a page, then its slow parts."""

from collections.abc import Callable
from functools import partial

from textual.content import Content

from ..core.id_mentions import mentioned
from ..core.index.excerpt import Marks
from ..core.model.entry import Hit, Problem
from ..core.workspace import Workspace
from ..widgets.document import Document
from . import pages
from .jobs import Latest
from .monitor import Monitor
from .pages import Page
from .profile_monitor import Board

_REST_SECONDS = 0.35


def load_entry(workspace: Workspace, entry: str, problems: list[Problem], marks: Marks) -> Page:
    detail = workspace.entry(entry)
    hit = detail.hit
    around = workspace.neighbourhood(hit.id, depth=1, limit=pages.MAX_LINKS)
    own = [p for p in problems if p.path == hit.path and hit.line <= p.line <= hit.end_line]
    page = pages.entry_page(detail, around, own, marks, mentioned(workspace, detail.text))

    def with_history() -> Page:
        dated = pages.with_history(page, workspace.history(detail))
        return dated._replace(completed=lambda: _with_code(dated, workspace, hit))

    return page._replace(completed=with_history)


def load_topic(monitor: Monitor, board: Board, name: str) -> Page:
    from .topic_page import topic_page

    return topic_page(monitor.archive, board, name)


def _with_code(page: Page, workspace: Workspace, hit: Hit) -> Page:
    from .code_pages import with_code

    return with_code(page._replace(completed=None), workspace, hit)


class Reader(Document):
    def __init__(self) -> None:
        super().__init__()
        self.add_class("panel")
        self._opened = self._shown = ""
        self._is_whole = False
        self._pages = Latest(self, "page", self._loaded, self._failed)
        self._completions = Latest(self, "completion", partial(self._loaded, rest=0), self._failed)

    def open(self, key: str, load: Callable[[], Page], *, after: float = 0.0) -> None:
        """Opening the same key again keeps the scroll position."""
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
        self.border_subtitle = Content(page.summary) if page.summary else None
        self.show(page.blocks, in_place=self._opened == self._shown)
        self._shown = self._opened

    def _failed(self, message: str) -> None:
        self._put(pages.notice("Not available", message, ink="bad"))
