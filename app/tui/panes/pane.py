"""What panes share: a list on the left, a reader on the right, and a place to come back to."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ...core.search.excerpt import Marks
from ...widgets.row_list import RowList
from .. import pages
from ..keys import Action
from ..monitor import Monitor
from ..places import Place
from ..reader import Reader, load_entry

# Long enough to skip the rows that a held key passes over.
MOVE_DELAY = 0.03


class Go(Message):
    """Move to another place, so that back returns to this one."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class Pane(Widget):
    ACTIONS: ClassVar[tuple[Action, ...]]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "to the list", show=False, id="leave")
    ]

    def __init__(self, monitor: Monitor) -> None:
        super().__init__()
        self.monitor = monitor
        self.workspace = monitor.workspace
        self.list = RowList().add_class("panel")
        self.reader = Reader(self.workspace)
        self.wanted_row = ""
        """What the user last selected. It outlives a checkout in which that row is gone."""

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.reader

    @property
    def place(self) -> Place:
        raise NotImplementedError

    @property
    def entry(self) -> str:
        """The id of the selected entry, or empty."""
        raise NotImplementedError

    def go(self, place: Place) -> None:
        raise NotImplementedError

    def place_of(self, entry: str) -> Place:
        """Where a link to an entry leads from this pane."""
        raise NotImplementedError

    def reload(self) -> None:
        """The index changed: show the same place afresh."""
        raise NotImplementedError

    async def settled(self) -> None:
        """Wait until the list answers the last request, so that a key acts on the right row."""
        raise NotImplementedError

    def read_selection(self, *, after: float = 0.0) -> None:
        raise NotImplementedError

    def read_entry(self, marks: Marks, after: float) -> None:
        problems = self.monitor.condition.problems
        load = partial(load_entry, self.workspace, self.entry, problems, marks)
        self.reader.open(self.entry, load, after=after)

    def read_notice(self, title: str, *paragraphs: str) -> None:
        self.reader.open("", partial(pages.notice, title, *paragraphs))

    def action_leave(self) -> None:
        self.screen.set_focus(self.list)

    @on(RowList.Moved)
    def _moved(self) -> None:
        self.wanted_row = self.list.key
        self.read_selection(after=MOVE_DELAY)
