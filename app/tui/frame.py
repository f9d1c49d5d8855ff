"""The app's parts, joined: the monitors tell the bars and the pane, and the place is remembered."""

import contextlib
from functools import partial
from importlib import resources
from typing import ClassVar

from textual.app import ComposeResult

from ..core.project.preferences import load_preferences, save_preference
from ..core.system import notices
from ..core.system.errors import KtwError
from ..core.system.text import counted
from ..core.tools.keys.keymap import load_keymap
from . import keys, profile_alerts, toasts
from .bars import Bars
from .desktop import Desktop
from .eval_monitor import EvalMonitor
from .garbage import SWEEP_SECONDS, Sweeper
from .jobs import DebouncedWorker
from .monitor import Condition, Monitor
from .navigator import Navigator
from .panes.pane import Pane, PaneServices
from .places import Place, place_from
from .profile_monitor import ProfileMonitor, ProfileSnapshot
from .shell import Shell
from .themes import DARK, LIGHT

_STYLES = [str(one) for one in resources.files("ktw_tui.styles").iterdir() if ".tcss" in one.name]
_REMEMBER_SECONDS = 5.0


class Frame(Shell):
    TITLE = "ktw-tui"
    ENABLE_COMMAND_PALETTE = False
    # The shell's come first, so that a pane's win a tie.
    CSS_PATH: ClassVar = sorted(
        _STYLES, key=lambda path: (not str(path).endswith("shell.tcss"), path)
    )
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012

    def __init__(
        self, folder: str, knowledge_base: str = "", start: Place | None = None, notice: str = ""
    ) -> None:
        """`start` is by default the last place. A `notice` stands in for the project's name."""
        super().__init__()
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if load_preferences().get("theme") == LIGHT.name else DARK.name
        self.monitor = Monitor(self, folder, self._condition_changed)
        self.profiles = ProfileMonitor(self, self._board_changed)
        self.evals = EvalMonitor(self, self._runs_changed)
        self.workspace = self.monitor.workspace
        self.desktop = Desktop(self, self.monitor, self.complain)
        kit = PaneServices(self.monitor, self.profiles, self.desktop, knowledge_base)
        self._bars = Bars(kit, self.evals, notice)
        self.navigator = Navigator(kit, self._bars.banner, self._moved)
        self._root = self.workspace.project.root
        self._remembered = place_from(load_preferences(self._root).get("place"))
        self._start = start
        self._launches: set[str] = set()
        self._places = DebouncedWorker[None](self, "place", lambda _: None, lambda _: None)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"quiet": DARK.variables["quiet"]}

    @property
    def pane(self) -> Pane:
        return self.navigator.pane

    def compose(self) -> ComposeResult:
        bars = self._bars
        yield from (bars.tabs, self.pane, bars.banner, bars.status, bars.keys)

    async def on_mount(self) -> None:
        notices.listen(self.complain)
        try:
            keys.remap(self, load_keymap())
        except KtwError as error:
            keys.remap(self, {})
            self.complain(f"The default keys apply, because of {error}")
        self.monitor.refresh()
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._draw_keys())
        if place := self._start or self._remembered:
            await self.navigator.arrive(place)
        if not (self._start and self._start.subject):
            self.pane.invite_typing()
        self._draw_bars()
        self.set_interval(_REMEMBER_SECONDS, self._remember)
        self.set_interval(SWEEP_SECONDS, Sweeper().sweep)

    def _remember(self) -> None:
        """Not only on leaving, since a terminal that is closed gives no time for that."""
        if (place := self.pane.place) != self._remembered and self.monitor.condition.indexed:
            self._remembered = place
            self._places.request(partial(save_preference, "place", place, self._root))

    def on_unmount(self) -> None:
        notices.listen(None)
        self.monitor.stop()
        self.profiles.stop()
        with contextlib.suppress(OSError, KtwError):
            save_preference("place", self.pane.place, self._root)

    async def settled(self) -> None:
        await self.pane.settled()

    def pane_failed(self, pane: Pane, error: Exception) -> None:
        self.navigator.fail(pane, error)

    def _draw_bars(self) -> None:
        self._bars.draw(self.pane)

    def _draw_keys(self) -> None:
        self._bars.draw_keys(self.pane, can_go_back=self.navigator.trail.has_past)

    def _moved(self) -> None:
        self._draw_bars()
        self._draw_keys()

    def on_resize(self) -> None:
        self.call_after_refresh(self._moved)

    def _condition_changed(self, before: Condition) -> None:
        now = self.monitor.condition
        self._draw_bars()
        with self.navigator.telling() as pane:
            pane.condition_changed(before)
        if now.indexed or now.progress:
            self.profiles.start(self.workspace.project.root)
            self.evals.start(self.workspace.project.root)
        if before.indexed and (new := set(now.warnings) - set(before.warnings)):
            first = min(new)
            more = f" (and {counted(len(new) - 1, 'other')})" if len(new) > 1 else ""
            self.complain(f"{first.path}: {first.message}{more}")

    def _runs_changed(self) -> None:
        self._draw_bars()
        with self.navigator.telling() as pane:
            pane.runs_changed()

    def _board_changed(self, before: ProfileSnapshot) -> None:
        self._draw_bars()
        with self.navigator.telling() as pane:
            pane.board_changed()
        for launch, text in profile_alerts.running(self.profiles.board).items():
            if before.has_looked and launch not in self._launches:
                toasts.tell(self, text)
            self._launches.add(launch)
        for text in profile_alerts.news(before, self.profiles.board):
            self.complain(text)
