"""What every pane has: a list, and a place to come back to."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import on
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ...core.model.entry import Hit
from ...core.system.errors import KtwError
from ...core.tools.keys.actions import Action
from ...widgets.row_list import RowList
from .. import toasts
from ..desktop import Desktop
from ..monitor import Condition, Monitor
from ..places import Place
from ..profile_monitor import ProfileMonitor

_LOOKUP_SECONDS = 2.0


class PaneServices(NamedTuple):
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
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", show=False)]

    def __init__(self, kit: PaneServices, rows: RowList) -> None:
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
    def entry_for_graph(self) -> str:
        """The one that the Graph pane follows, or empty."""
        return self.entry

    @property
    def topic(self) -> str:
        """The selected topic, or empty. An entry's own is looked up when it is needed."""
        return ""

    async def selected_hit(self) -> Hit:
        """Of `entry`, for a key's action. No other key is handled meanwhile."""
        lookup = asyncio.to_thread(self.workspace.entry, self.entry)
        try:
            return (await asyncio.wait_for(lookup, _LOOKUP_SECONDS)).hit
        except TimeoutError:
            raise KtwError("The index is busy; try again in a moment.") from None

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

    def runs_changed(self) -> None:
        """An eval run appeared, went or moved on."""

    async def settled(self) -> None:
        """Wait until the list answers the last request, so that a key acts on the right row."""

    def hinted(self) -> Sequence[str]:
        """The footer shows these after the pane's other actions, as far as there is room."""
        return self.HINTED

    def is_apt(self, action: Action) -> bool:
        """Whether the footer offers it. One that it does not may still say why."""
        return bool(self.check_action(action.method, ()))

    def give_focus(self, widget: Widget) -> None:
        """Not once a key that was typed ahead has shown another pane."""
        if self.display:
            self.screen.set_focus(widget)

    def tell(self, message: str) -> None:
        toasts.tell(self.app, message)

    def complain(self, message: str) -> None:
        toasts.complain(self.app, message)

    @on(RowList.Filled)
    def _filled(self) -> None:
        self.set_class(bool(self.list.key), "-filled")
        self.refresh_bindings()

    def action_leave(self) -> None:
        self.give_focus(self.list)
