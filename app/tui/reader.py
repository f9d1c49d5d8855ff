"""The right-hand panel of a pane: loads a page, then the entry's history."""

from collections.abc import Callable

from textual.content import Content

from ..core.context.entry import Problem
from ..core.search.excerpt import Marks
from ..core.workspace import Workspace
from ..widgets.document import Document
from . import pages
from .jobs import Latest
from .pages import Page

# Git is asked only about an entry that the user rests on.
_HISTORY_DELAY = 0.35


def load_entry(workspace: Workspace, entry: str, problems: list[Problem], marks: Marks) -> Page:
    detail = workspace.entry(entry)
    hit = detail.hit
    around = workspace.neighbourhood(hit.id, depth=1, limit=pages.MAX_LINKS)
    own = [p for p in problems if p.path == hit.path and hit.line <= p.line <= hit.end_line]
    return pages.entry_page(detail, around, own, marks)


class Reader(Document):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.add_class("panel")
        self._workspace = workspace
        self._opened = self._shown = ""
        self._has_history = False
        self._pages = Latest(self, "page", self._loaded, self._failed)
        self._histories = Latest(self, "history", self._extended, self._failed)

    def open(self, key: str, load: Callable[[], Page], *, after: float = 0.0) -> None:
        """Opening the same key again keeps the scroll position."""
        self._opened = key
        self._histories.cancel()
        self._pages.request(lambda: self._load(load, key == self._shown), after=after)

    def _load(self, load: Callable[[], Page], is_reload: bool) -> tuple[Page, bool]:
        """A page on screen is replaced whole: without its history it would jump."""
        page = load()
        is_whole = page.detail is None or (is_reload and self._has_history)
        return (self._with_history(page) if is_whole else page), is_whole

    def _with_history(self, page: Page) -> Page:
        return (
            pages.with_history(page, self._workspace.history(page.detail)) if page.detail else page
        )

    def _loaded(self, result: tuple[Page, bool]) -> None:
        page, self._has_history = result
        self._put(page)
        if not self._has_history:
            self._histories.request(lambda: self._with_history(page), after=_HISTORY_DELAY)

    def _extended(self, page: Page) -> None:
        self._has_history = True
        self._put(page)

    def _put(self, page: Page) -> None:
        self.border_title = Content(page.title)
        self.border_subtitle = Content(page.summary) if page.summary else None
        self.show(page.blocks, in_place=self._opened == self._shown)
        self._shown = self._opened

    def _failed(self, message: str) -> None:
        self._put(pages.notice("Not available", message, ink="bad"))
