"""What every pane has: a list, and a place to come back to."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ...widgets.row_list import RowList
from ..keys import Action
from ..monitor import Condition, Monitor
from ..places import Place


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

    def __init__(self, monitor: Monitor, rows: RowList) -> None:
        super().__init__()
        self.monitor = monitor
        self.workspace = monitor.workspace
        self.list = rows.add_class("panel")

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
        return Place("search", f"{entry} ")

    def resume(self) -> None:
        """The user switched to this pane."""
        self.reload()

    def reload(self) -> None:
        """Show the same place afresh."""
        raise NotImplementedError

    def condition_changed(self, before: Condition) -> None:
        raise NotImplementedError

    def board_changed(self) -> None:
        """The pins or their sessions did."""

    async def settled(self) -> None:
        """Wait until the list answers the last request, so that a key acts on the right row."""
        raise NotImplementedError

    def action_leave(self) -> None:
        self.screen.set_focus(self.list)
