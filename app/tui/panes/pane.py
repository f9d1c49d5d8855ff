"""The base class of all panes."""

import asyncio
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ...core.model.entry import Hit
from ...core.system.errors import KtwError
from ...widgets.row_list import RowList
from ..common import keys, toasts
from ..common.desktop import Desktop
from ..common.places import Place
from ..monitors.profiles import ProfileMonitor
from ..monitors.project import ProjectMonitor, ProjectState
from ..specs.actions import Action
from ..specs.pane_spec import PaneSpec

_LOOKUP_SECONDS = 2.0


class PaneServices(NamedTuple):
    """The monitors and helpers that every pane is given."""

    monitor: ProjectMonitor
    profiles: ProfileMonitor
    desktop: Desktop
    knowledge_base: str


class Go(Message):
    """Asks the app to go to another place, so that back returns to this one."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class Pane(Widget):
    """The base of every pane. A subclass sets `SPEC`, and fills `self.list` in `reload`."""

    SPEC: ClassVar[PaneSpec]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", show=False)]

    def __init_subclass__(cls, **options: Any) -> None:
        if "SPEC" in vars(cls):
            cls.BINDINGS = [*keys.bindings(cls.SPEC.actions), *vars(cls).get("BINDINGS", ())]
        super().__init_subclass__(**options)

    def __init__(self, services: PaneServices, rows: RowList | None = None) -> None:
        super().__init__()
        self.monitor, self.profiles, self.desktop, _ = services
        self.workspace = services.monitor.workspace
        self.wanted_row = ""
        """The row that the user last selected. It outlives a checkout in which that row is gone."""
        self.list = (rows or RowList()).add_class("panel")

    def compose(self) -> ComposeResult:
        yield self.list

    @property
    def spec(self) -> PaneSpec:
        return self.SPEC

    @property
    def place(self) -> Place:
        """Where the user is in this pane. History and the next start return to it."""
        return Place(self.spec.name, row=self.list.key or self.wanted_row)

    @property
    def entry(self) -> str:
        """The id of the selected entry, or empty."""
        return ""

    @property
    def entry_to_follow(self) -> str:
        """The entry to show in a pane that follows the selection, or empty."""
        return self.entry

    @property
    def topic(self) -> str:
        """The selected topic, or empty. An entry's own is looked up when it is needed."""
        return ""

    @property
    def code(self) -> str:
        """The code that the pane is about, as `ktw why` takes it, or empty."""
        return ""

    async def selected_hit(self) -> Hit:
        """Looks up `entry` for a key's action. No other key is handled meanwhile."""
        lookup = asyncio.to_thread(self.workspace.entry, self.entry)
        try:
            return (await asyncio.wait_for(lookup, _LOOKUP_SECONDS)).hit
        except TimeoutError:
            raise KtwError("The index is busy; try again in a moment.") from None

    def go(self, place: Place) -> None:
        self.wanted_row = place.row
        self.reload()

    def place_of(self, entry: str) -> Place:
        """Where a link to an entry leads from this pane."""
        return Place("search", f"{entry} ")

    def resume(self) -> None:
        """The user switched to this pane."""
        self.reload()

    def invite_typing(self) -> None:
        """The workbench started on this pane. One with a text box gives it the focus."""

    def reload(self) -> None:
        """Loads the same place again."""
        raise NotImplementedError

    def project_changed(self, before: ProjectState) -> None:
        """The index, the git state or the lint findings changed."""
        now = self.monitor.state
        if (before.key, before.error) != (now.key, now.error):
            self.reload()

    def profiles_changed(self) -> None:
        """A topic's pin or session changed."""

    def runs_changed(self) -> None:
        """An eval run appeared, was removed or made progress."""

    async def settled(self) -> None:
        """Wait until the list answers the last request, so that a key acts on the right row."""

    def footer(self) -> Sequence[str]:
        """The names of the actions for the footer, the most useful first."""
        return (*self.spec.footer.split(), *(one.name for one in self.spec.actions), "back")

    def applies(self, action: Action) -> bool:
        """Whether the footer shows one of the pane's own actions now. Its key works either way."""
        return bool(self.check_action(action.method, ()))

    def give_focus(self, widget: Widget) -> None:
        """Does nothing if a key that was typed ahead has switched to another pane."""
        if self.display:
            self.screen.set_focus(widget)

    def tell(self, message: str) -> None:
        toasts.tell(self.app, message)

    def warn(self, message: str) -> None:
        toasts.warn(self.app, message)

    @on(RowList.Filled)
    def _filled(self) -> None:
        self.set_class(bool(self.list.key), "-filled")
        self.refresh_bindings()

    @on(RowList.Moved)
    def _remember_row(self) -> None:
        self.wanted_row = self.list.key

    def action_leave(self) -> None:
        self.give_focus(self.list)
