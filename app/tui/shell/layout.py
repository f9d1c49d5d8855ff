"""Lays out the workbench, and passes the monitors' updates to the bars and the pane."""

import contextlib
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import ComposeResult
from textual.screen import Screen

from ... import styles
from ...core.project.preferences import load_preferences, save_preference
from ...core.system import notices
from ...core.system.errors import KtwError
from ...core.system.text import counted, notification
from .. import panes
from ..common import keys, toasts
from ..common.desktop import Desktop
from ..common.jobs import DebouncedWorker
from ..common.places import Place, place_from
from ..monitors.evals import EvalMonitor
from ..monitors.profiles import ProfileMonitor, ProfileSnapshot
from ..monitors.project import ProjectMonitor, ProjectState
from ..monitors.project_check import ProjectCheck
from ..panes.pane import Pane, PaneServices
from ..specs.keymap import load_keymap
from ..specs.table import PANES
from . import profile_alerts
from .bars import Bars
from .base_app import BaseApp
from .garbage import SWEEP_SECONDS, Sweeper
from .navigator import Navigator
from .themes import DARK, LIGHT

if TYPE_CHECKING:
    from ...core.features.evals.runs import RunInfo

_REMEMBER_SECONDS = 5.0
_WIDE, _TALL = 100, 30


def _stylesheets() -> list[str | PurePath]:
    """Those in `styles/` come first, so that a pane's own rules win a tie."""
    folders = [Path(styles.__path__[0]), *(Path(panes.__path__[0], name) for name in PANES)]
    return [path for folder in folders for path in sorted(folder.glob("*.tcss"))]


class MainScreen(Screen[None]):
    """The screen under all dialogs."""

    _is_starting = True

    def start_painting(self) -> None:
        self._is_starting = False
        self.refresh(layout=True)

    def _compositor_refresh(self) -> None:
        """While the app starts, Textual paints frames only to discard them."""
        if not self._is_starting:
            super()._compositor_refresh()


class WorkbenchLayout(BaseApp):
    """The workbench without its actions: monitors, bars, the current pane and the saved place."""

    TITLE = "ktw-tui"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH: ClassVar = _stylesheets()
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (_TALL, "-tall")]  # noqa: RUF012

    def __init__(
        self,
        folder: str,
        knowledge_base: str = "",
        start: Place | None = None,
        notice: str = "",
        check: ProjectCheck | None = None,
    ) -> None:
        """`start` is by default the last place. A `notice` stands in for the project's name.

        `check` is that of the folder, if the caller has started it ahead.
        """
        super().__init__()
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if load_preferences().get("theme") == LIGHT.name else DARK.name
        self.monitor = ProjectMonitor(self, check or ProjectCheck(folder), self._project_changed)
        self.profiles = ProfileMonitor(self, self._profiles_changed)
        self.evals = EvalMonitor(self, self._runs_changed, self._run_ended)
        self.workspace = self.monitor.workspace
        self.desktop = Desktop(self, self.workspace, self.monitor.refresh)
        services = PaneServices(self.monitor, self.profiles, self.desktop, knowledge_base)
        self._bars = Bars(services, self.evals, notice)
        self.navigator = Navigator(services, self._bars.banner, self._moved)
        self._root = self.workspace.project.root
        self._remembered = place_from(load_preferences(self._root).get("place"))
        self._start = start
        self._is_shown = False
        self._launches: set[str] = set()
        self._places = DebouncedWorker[None](self, "place", lambda _: None, lambda _: None)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"quiet": DARK.variables["quiet"]}

    def refresh_css(self, animate: bool = True) -> None:
        """Before the first screen, Textual would parse the stylesheets only to parse them again."""
        if self.screen_stack:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Screen[None]:
        """With the classes for its size, which Textual adds only after a first layout and paint."""
        width, height = self.size
        classes = ["-narrow", "-wide"][width >= _WIDE], ["-short", "-tall"][height >= _TALL]
        return MainScreen(id="_default", classes=" ".join(classes))

    @property
    def pane(self) -> Pane:
        return self.navigator.pane

    def compose(self) -> ComposeResult:
        bars = self._bars
        yield from (bars.tabs, self.pane, bars.banner, bars.status, bars.keys)

    def on_load(self) -> None:
        notices.listen(self.warn)
        self.monitor.refresh()

    async def on_mount(self) -> None:
        try:
            keys.remap(self, load_keymap())
        except KtwError as error:
            keys.remap(self, {})
            self.warn(f"Using the default keys. Fix {error}")
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._draw_keys())
        await self.monitor.settled()  # Or the pane would load, and at once load again.
        if place := self._start or self._remembered:
            await self.navigator.arrive(place)
        if not (self._start and self._start.subject):
            self.pane.invite_typing()
        self._draw_bars()
        self._is_shown = True
        self._project_changed(ProjectState())  # Changes before now were not passed on.
        if self.monitor.state.indexed:
            await self.pane.settled()  # So that the first frame has the first results.
        cast(MainScreen, self.screen_stack[0]).start_painting()
        self.set_interval(_REMEMBER_SECONDS, self._remember)
        self.set_interval(SWEEP_SECONDS, Sweeper().sweep)

    def _remember(self) -> None:
        """Runs on a timer too, since closing the terminal leaves no time to save."""
        if (place := self.pane.place) != self._remembered and self.monitor.state.indexed:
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
        self._bars.draw_keys(self.pane, can_go_back=self.navigator.history.has_past)

    def _moved(self) -> None:
        self._draw_bars()
        self._draw_keys()

    def on_resize(self) -> None:
        self.call_after_refresh(self._moved)

    def _project_changed(self, before: ProjectState) -> None:
        if not self._is_shown or before == (now := self.monitor.state):
            return
        self._draw_bars()
        with self.navigator.updating() as pane:
            pane.project_changed(before)
        if now.indexed or now.progress:
            self.call_after_refresh(self._start_monitors)
        if before.indexed and (new := set(now.warnings) - set(before.warnings)):
            first = min(new)
            more = f" (and {counted(len(new) - 1, 'more warning')})" if len(new) > 1 else ""
            self.warn(f"{first.path}: {first.message}{more}")

    def _start_monitors(self) -> None:
        self.profiles.start(self.workspace.project.root)
        self.evals.start(self.workspace.project.root)

    def _runs_changed(self) -> None:
        self._draw_bars()
        with self.navigator.updating() as pane:
            pane.runs_changed()

    def _run_ended(self, info: "RunInfo") -> None:
        from ..panes.evals.rows import outcome_of

        word, reason = outcome_of(info).text, info.status.reason
        text = f"{info.manifest.title}: {word}{f', as {reason}' if reason else ''}"
        is_bad = info.status.state in ("stopped", "crashed", "interrupted")
        (toasts.warn if is_bad else toasts.tell)(self, text)

    def _profiles_changed(self, before: ProfileSnapshot) -> None:
        self._draw_bars()
        with self.navigator.updating() as pane:
            pane.profiles_changed()
        for launch, text in profile_alerts.running(self.profiles.snapshot).items():
            if before.is_loaded and launch not in self._launches:
                toasts.tell(self, text)
            self._launches.add(launch)
        for text in profile_alerts.news(before, self.profiles.snapshot):
            self.warn(text)
        if (text := profile_alerts.call(before, self.profiles.snapshot)) and self._driver:
            self._driver.write(notification(text))
