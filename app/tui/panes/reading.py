"""The base class of panes that have a list and a reader."""

from collections.abc import Mapping
from functools import partial

from textual import on
from textual.app import ComposeResult

from ...core.index.excerpt import Highlights
from ...widgets.row_list import RowList
from ..monitors.project import ProjectState
from ..pages.page import notice
from ..pages.reader import Reader, load_entry
from .pane import Pane, PaneServices

# Long enough to skip the rows that a held key passes over.
_MOVE_DELAY = 0.03
_AFTER_FIX = "This pane works again as soon as the error is fixed."


class ReadingPane(Pane):
    """A list on the left, and a reader for its selection on the right."""

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self.reader = Reader()

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.reader

    def project_changed(self, before: ProjectState) -> None:
        now = self.monitor.state
        if (before.key, before.error) != (now.key, now.error):
            self.reload()
        elif (before.problems, before.commit) != (now.problems, now.commit):
            self.read_selection()

    def read_selection(self, *, after: float = 0.0) -> None:
        raise NotImplementedError

    def read_entry(self, marks: Highlights, after: float) -> None:
        problems = self.monitor.state.problems
        load = partial(load_entry, self.workspace, self.entry, problems, marks)
        self.reader.open(self.entry, load, after=after)

    def read_notice(self, title: str, *paragraphs: str, steps: Mapping[str, str] = {}) -> None:
        if self.monitor.state.error:
            paragraphs, steps = (_AFTER_FIX,), {"problems": "See the error"}
        self.reader.open("", partial(notice, title, *paragraphs, steps=steps))

    @on(RowList.Moved)
    def _moved(self) -> None:
        self.wanted_row = self.list.key
        self.read_selection(after=_MOVE_DELAY)
