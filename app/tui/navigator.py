"""Which pane or view is shown and where, with one history for them all."""

import contextlib
import importlib
from collections.abc import Callable, Iterator

from textual.widget import Widget

from . import faults
from .panes.failed import FailedPane
from .panes.pane import Pane, PaneServices
from .places import Place, Trail


def _new_pane(name: str, kit: PaneServices) -> Pane:
    """A pane or a view is imported when it is first shown."""
    module = importlib.import_module(f".panes.{name}.pane", __package__)
    make: Callable[[PaneServices], Pane] = getattr(module, f"{name.capitalize()}Pane")
    return make(kit)


class Navigator:
    def __init__(self, kit: PaneServices, above: Widget, switched: Callable[[], None]) -> None:
        """Panes are mounted before `above`."""
        self._kit, self._above, self._switched = kit, above, switched
        self.pane = _new_pane("search", kit)
        self.panes = {"search": self.pane}
        self.trail = Trail()
        self._last_drawn = ""

    async def go(self, place: Place) -> None:
        if not place.holds_at(self.pane.place):
            self.trail.leave(self.pane.place)
        await self.arrive(place)

    async def back(self) -> None:
        await self.arrive(self.trail.back(self.pane.place))

    async def forward(self) -> None:
        await self.arrive(self.trail.forward(self.pane.place))

    async def arrive(self, place: Place | None) -> None:
        if place:
            await self._show(place.pane, lambda pane: pane.go(place))

    async def switch(self, name: str) -> None:
        """The graph follows the selection, but keeps its place while that stays put."""
        if self.panes.get(name) is self.pane:
            return
        if name == "graph" and self.pane.entry_for_graph not in ("", self._last_drawn):
            await self.draw_graph(self.pane.entry)
        else:
            self.trail.leave(self.pane.place)
            await self._show(name, lambda pane: pane.resume())

    async def draw_graph(self, entry: str) -> None:
        if self.pane.place.pane != "graph":
            self._last_drawn = entry
        await self.go(Place("graph", entry))

    async def _show(self, name: str, then: Callable[[Pane], None]) -> None:
        if not self._above.is_attached:  # The app is closing.
            return
        try:
            if name not in self.panes:
                self.panes[name] = _new_pane(name, self._kit)
            await self._display(self.panes[name])
            then(self.pane)
        except Exception as error:
            await self._replace(name, faults.describe(error))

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
    def telling(self) -> Iterator[Pane]:
        """The pane on screen, for news. If it fails on them, their source is not to blame."""
        try:
            yield self.pane
        except Exception as error:
            self.fail(self.pane, error)

    def fail(self, pane: Pane, error: Exception) -> None:
        self._above.app.call_later(self._drop, pane, faults.describe(error))

    async def _drop(self, pane: Pane, error: str) -> None:
        for name in [name for name, other in self.panes.items() if other is pane]:
            if pane is self.pane:
                await self._replace(name, error)
            else:
                await self.panes.pop(name).remove()

    async def _replace(self, name: str, error: str) -> None:
        """The next visit makes the pane anew."""
        broken = self.panes.pop(name, None)
        await self._display(FailedPane(self._kit, name, error))
        if broken and broken.is_attached:
            await broken.remove()
