"""What every pane has: a list, and a place to come back to."""

from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ...core.actions import Action
from ...widgets.row_list import RowList
from ..desktop import Desktop
from ..monitor import Condition, Monitor
from ..places import Place
from ..profile_monitor import ProfileMonitor


class Kit(NamedTuple):
    """What the panes share."""

    monitor: Monitor
    profiles: ProfileMonitor
    desktop: Desktop
    knowledge_base: str


class Go(Message):
    """Move to another place, so that back returns to this one."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class Pane(Widget):
    ACTIONS: ClassVar[tuple[Action, ...]] = ()
    HINTED: ClassVar[tuple[str, ...]] = ("back",)
    """The actions from everywhere that the footer shows after the pane's own."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", show=False)]

    def __init__(self, kit: Kit, rows: RowList) -> None:
        super().__init__()
        self.monitor, self.profiles, self.desktop, _ = kit
        self.workspace = kit.monitor.workspace
        self.list = rows.add_class("panel")

    @property
    def place(self) -> Place:
        raise NotImplementedError

    @property
    def entry(self) -> str:
        """The id of the selected entry, or empty."""
        return ""

    @property
    def topic(self) -> str:
        """The selected topic, or empty. An entry's own is looked up when it is needed."""
        return ""

    def go(self, place: Place) -> None:
        raise NotImplementedError

    def place_of(self, entry: str) -> Place:
        """Where a link to an entry leads from this pane."""
        return Place("search", f"{entry} ")

    def resume(self) -> None:
        """The user switched to this pane."""
        self.reload()

    def invite_typing(self) -> None:
        """The workbench opened here."""

    def reload(self) -> None:
        """Show the same place afresh."""
        raise NotImplementedError

    def condition_changed(self, before: Condition) -> None:
        """The index, the git state or the lint findings did."""

    def board_changed(self) -> None:
        """The pins or their sessions did."""

    async def settled(self) -> None:
        """Wait until the list answers the last request, so that a key acts on the right row."""

    def action_leave(self) -> None:
        self.screen.set_focus(self.list)
