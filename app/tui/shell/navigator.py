"""Which pane or view is shown and where, with one history for them all."""

import contextlib
from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from textual.widget import Widget

from ..common import errors
from ..common.places import Place, PlaceHistory
from ..panes.failed import FailedPane
from ..panes.pane import Pane, PaneServices
from ..specs.table import FIRST, PACKAGE, PANES


def _new_pane(name: str, services: PaneServices) -> Pane:
    """A pane or a view is imported when it is first shown."""
    make: Callable[[PaneServices], Pane] = resolve_name(f"{PACKAGE}.{name}.{PANES[name].widget}")
    return make(services)


class Navigator:
    """Creates panes when they are first shown, switches between them, and keeps the history."""

    def __init__(self, services: PaneServices, above: Widget, switched: Callable[[], None]) -> None:
        """Panes are mounted before `above`."""
        self._services, self._above, self._switched = services, above, switched
        self.pane = _new_pane(FIRST, services)
        self.panes = {FIRST: self.pane}
        self.history = PlaceHistory()
        self._followed = ""

    async def go(self, place: Place) -> None:
        if not place.is_reached_at(self.pane.place):
            self.history.leave(self.pane.place)
        await self.arrive(place)

    async def back(self) -> None:
        await self.arrive(self.history.back(self.pane.place))

    async def forward(self) -> None:
        await self.arrive(self.history.forward(self.pane.place))

    async def arrive(self, place: Place | None) -> None:
        if place:
            await self._show(place.pane, lambda pane: pane.go(place))

    async def switch(self, name: str) -> None:
        """A pane that follows the selection keeps its place until the selection changes."""
        if self.panes.get(name) is self.pane:
            return
        if PANES[name].follows_selection and self.pane.entry_to_follow not in ("", self._followed):
            await self.show_entry(name, self.pane.entry)
        else:
            self.history.leave(self.pane.place)
            await self._show(name, lambda pane: pane.resume())

    async def show_entry(self, name: str, entry: str) -> None:
        if self.pane.place.pane != name:
            self._followed = entry
        await self.go(Place(name, entry))

    async def _show(self, name: str, then: Callable[[Pane], None]) -> None:
        if not self._above.is_attached:  # The app is closing.
            return
        try:
            if name not in self.panes:
                self.panes[name] = _new_pane(name, self._services)
            await self._display(self.panes[name])
            then(self.pane)
        except Exception as error:
            await self._replace(name, errors.describe(error))

    async def _display(self, pane: Pane) -> None:
        screen, before = self._above.screen, self.pane
        if not pane.is_attached:
            await screen.mount(pane, before=self._above)
        self.pane = pane
        before.display, pane.display = False, True
        screen.set_focus(pane.list)
        if before not in self.panes.values():
            await before.remove()
        self._switched()

    @contextlib.contextmanager
    def updating(self) -> Iterator[Pane]:
        """Gives the pane on screen. If updating it raises, only that pane fails."""
        try:
            yield self.pane
        except Exception as error:
            self.fail(self.pane, error)

    def fail(self, pane: Pane, error: Exception) -> None:
        self._above.app.call_later(self._drop, pane, errors.describe(error))

    async def _drop(self, pane: Pane, error: str) -> None:
        for name in [name for name, other in self.panes.items() if other is pane]:
            if pane is self.pane:
                await self._replace(name, error)
            else:
                await self.panes.pop(name).remove()

    async def _replace(self, name: str, error: str) -> None:
        """Shows the error in place of the pane, which is created again at the next visit."""
        broken = self.panes.pop(name, None)
        await self._display(FailedPane(self._services, name, error))
        if broken and broken.is_attached:
            await broken.remove()
