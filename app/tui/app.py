"""The shell: tabs, status bar, navigation, and the actions that work in every pane."""

import os
from collections.abc import Iterable
from functools import partial
from importlib import resources
from typing import ClassVar, cast

from textual import events, on
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from ..core.preferences import load_preferences, save_preference
from ..core.search.query import NEEDS_A_PERSON, filter_text
from ..core.text import counted, printable
from ..widgets.banner import Banner
from ..widgets.bar import Bar
from ..widgets.dialogs import Picker, TextDialog
from ..widgets.ink import Followed, Inked
from ..widgets.line_input import LineInput
from . import keys, profile_alerts, status
from .desktop import Desktop
from .eval_monitor import EvalMonitor
from .help import help_text
from .jobs import Latest
from .monitor import Condition, Monitor
from .panes.graph import GraphPane
from .panes.pane import Go, Pane
from .panes.search import SearchPane
from .places import Place, Trail, split_target
from .profile_monitor import Board, ProfileMonitor
from .themes import DARK, LIGHT

_PANES = ("search", "graph", "gate", "profiles", "handoffs", "evals")
_TITLES = {name: f"{at} {name.capitalize()}" for at, name in enumerate(_PANES, start=1)}
_STYLESHEETS = ("shell", "graph", "gate", "profiles", "evals")
_STYLES = resources.files("ktw_tui.styles")


class Workbench(App[None]):
    TITLE = "ktw-tui"
    CSS_PATH: ClassVar = [str(_STYLES / f"{name}.tcss") for name in _STYLESHEETS]
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.GLOBAL)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012

    def __init__(self, folder: str, knowledge_base: str = "", start: Place | None = None) -> None:
        super().__init__()
        self._first_place = start
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if load_preferences().get("theme") == LIGHT.name else DARK.name
        self.monitor = Monitor(self, folder, self._condition_changed)
        self.profiles = ProfileMonitor(self, self._board_changed)
        self.evals = EvalMonitor(self, self._draw_bars)
        self.workspace = self.monitor.workspace
        self.search = SearchPane(self.monitor)
        self.graph = GraphPane(self.monitor)
        self.pane: Pane = self.search
        self._panes: dict[str, Pane] = {"search": self.search, "graph": self.graph}
        self.tab_bar, self.status_bar, self.key_bar = Bar(), Bar(), Bar()
        self.banner = Banner()
        self._knowledge_base = knowledge_base
        self._trail = Trail()
        self._last_drawn = ""
        self._desktop = Desktop(self, self.monitor, self._complain)
        self._saves = Latest[None](self, "preferences", lambda _: None, self._complain)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"quiet": DARK.variables["quiet"]}

    def compose(self) -> ComposeResult:
        yield self.tab_bar
        yield self.search
        yield self.banner
        yield self.status_bar
        yield self.key_bar

    def on_mount(self) -> None:
        self.monitor.refresh()
        self._draw_bars()
        self.screen.bindings_updated_signal.subscribe(self, self._draw_key_bar)
        self.screen.set_focus(self.search.box)

    def on_unmount(self) -> None:
        self.monitor.stop()
        self.profiles.stop()

    async def on_event(self, event: events.Event) -> None:
        is_new = isinstance(event, events.Key) and self.app_focus and not event.is_forwarded
        if not (is_new and self._orders_keys and await self._handle_key(cast(events.Key, event))):
            await super().on_event(event)

    @property
    def _orders_keys(self) -> bool:
        """Everywhere but in the palette and a text area, which have their own ways with keys."""
        return len(self.screen_stack) == 1 or isinstance(self.focused, LineInput | Inked)

    async def _handle_key(self, event: events.Key) -> bool:
        """Finish each key before the next, so that typing ahead works.

        Textual inserts characters at once but runs bindings after a round through several queues.
        In a burst, `/quit` would reach the list rather than the box, and quit.
        """
        if not isinstance(self.focused, Input):
            if len(self.screen_stack) == 1:
                await self.pane.settled()
        elif event.is_printable and event.character:
            self.focused.replace(event.character, *self.focused.selection)
            return True
        return await self._check_bindings(event.key, priority=True) or await self._check_bindings(
            event.key
        )

    def _draw_bars(self) -> None:
        condition = self.monitor.condition
        project = os.path.basename(self.workspace.project.root) if condition.indexed else ""
        alerts = profile_alerts.status_parts(self.profiles.board)
        running = self.evals.status_parts
        marks = {"profiles": " ●" * bool(alerts), "evals": " ▸" * bool(running)}
        titles = {name: title + marks.get(name, "") for name, title in _TITLES.items()}
        self.tab_bar.show(status.tabs(titles, self.pane.place.pane, project))
        self.status_bar.show(status.status_line(condition, [*alerts, *running]))

    def _draw_key_bar(self, screen: Screen[object]) -> None:
        active = [found.binding for found in screen.active_bindings.values()]
        typing = isinstance(screen.focused, Input)
        self.key_bar.show(status.key_hints(active, typing=typing, width=self.size.width))

    def on_resize(self) -> None:
        self.call_after_refresh(self.screen_stack[0].refresh_bindings)

    def _condition_changed(self, before: Condition) -> None:
        now = self.monitor.condition
        self._draw_bars()
        self.pane.condition_changed(before)
        if now.indexed:
            self.profiles.start(self.workspace.project.root)
            self.evals.start(self.workspace.project.root)
        if before.indexed and (new := set(now.warnings) - set(before.warnings)):
            first = min(new)
            more = f" (and {counted(len(new) - 1, 'other')})" if len(new) > 1 else ""
            self._complain(f"{first.path}: {first.message}{more}")

    def _board_changed(self, before: Board) -> None:
        self._draw_bars()
        self.banner.show(profile_alerts.banner_lines(self.profiles.board))
        self.pane.board_changed()
        for text in profile_alerts.news(before, self.profiles.board):
            self._complain(text)

    def _complain(self, message: str) -> None:
        self.notify(printable(message), severity="warning", timeout=8, markup=False)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for owner, actions in ((self.pane, self.pane.ACTIONS), (self, keys.GLOBAL)):
            for action in (one for one in actions if owner.check_action(one.name, ())):
                run = partial(self.run_action, action.name, owner)
                key = action.key_display.replace("[", "\\[")
                yield SystemCommand(action.description, f"key: {key}", run)

    def _pane_named(self, name: str) -> Pane:
        """Search and Graph are there from the start; the others are imported when first shown."""
        if name == "gate" and name not in self._panes:
            from ..core.gate.rulebook import Rulebook
            from .panes.gate import GatePane

            rulebook = Rulebook(self.workspace.project.root, self._knowledge_base)
            self._panes[name] = GatePane(self.monitor, self._desktop, rulebook)
        elif name == "profiles" and name not in self._panes:
            from .panes.profiles import ProfilesPane

            self._panes[name] = ProfilesPane(self.monitor, self.profiles, self._desktop)
        elif name == "evals" and name not in self._panes:
            from .panes.evals import EvalsPane

            self._panes[name] = EvalsPane(self.monitor, self._desktop)
        elif name not in self._panes:
            from .panes.handoffs import HandoffsPane

            self._panes[name] = HandoffsPane(self.monitor, self._desktop)
        return self._panes[name]

    async def _show(self, pane: Pane) -> None:
        if not pane.is_attached:
            await self.screen_stack[0].mount(pane, before=self.banner)
        self.pane = pane
        for other in self._panes.values():
            other.display = other is pane
        self.screen.set_focus(pane.list)
        self._draw_bars()

    async def _arrive(self, place: Place | None) -> None:
        if place:
            await self._show(self._pane_named(place.pane))
            self.pane.go(place)

    async def go(self, place: Place) -> None:
        if place[:2] != self.pane.place[:2]:
            self._trail.leave(self.pane.place)
        await self._arrive(place)

    @on(Go)
    async def _asked_to_go(self, event: Go) -> None:
        await self.go(event.place)

    @on(Followed)
    async def _followed(self, event: Followed) -> None:
        kind, value = split_target(event.target)
        if kind == "entry":
            await self.go(self.pane.place_of(value))
        elif kind == "topic":
            await self.go(Place("search", f"{filter_text('topic', value)} "))
        elif kind == "code":
            line, _, path = value.partition(":")
            self._desktop.edit_file(path, int(line))
        elif kind == "handoff":
            await self.go(Place("handoffs", value))
        elif kind == "profile":
            await self.go(Place("profiles", value))
        elif kind == "run":
            await self.go(Place("evals", row=event.target))
        elif kind == "pane":
            await self.action_switch(value)
        elif kind == "key":
            self.simulate_key(value)
        else:
            await self.run_action(value)

    async def action_switch(self, name: str) -> None:
        """The graph follows the selection in Search, but keeps its place while that stays put."""
        pane = self._pane_named(name)
        if pane is self.graph and self.pane.entry not in ("", self._last_drawn):
            if pane is not self.pane:
                await self.action_graph()
        elif pane is not self.pane:
            await self._show(pane)
            pane.resume()

    async def action_back(self) -> None:
        await self._arrive(self._trail.back(self.pane.place))

    async def action_forward(self) -> None:
        await self._arrive(self._trail.forward(self.pane.place))

    async def action_search(self) -> None:
        await self.action_switch("search")
        self.search.box.start_typing()

    async def action_graph(self) -> None:
        if entry := self._selected_entry():
            if self.pane is self.search:
                self._last_drawn = entry
            await self.go(Place("graph", entry))

    async def action_waiting(self) -> None:
        await self.go(Place("search", f"{NEEDS_A_PERSON} "))

    def action_answer(self) -> None:
        """The prompt that the banner shows; without one, the selected topic's switch, or any."""
        from .panes.profile_dialogs import Errands

        board, place = self.profiles.board, self.pane.place
        pending = [one for one in board.statuses if one.step != "none"]
        selected = [one for one in pending if place == Place("profiles", one.topic.name)]
        if waiting := [*board.asking, *selected, *pending]:
            Errands(self, self.profiles).ask_about_switch(waiting[0])
        else:
            self.notify("No switch is waiting.")

    def _selected_entry(self) -> str:
        if not self.pane.entry:
            self.notify("Select an entry first.")
        return self.pane.entry

    def action_edit(self) -> None:
        if entry := self._selected_entry():
            self._desktop.edit_entry(entry)

    def action_copy_id(self) -> None:
        if entry := self._selected_entry():
            self._desktop.copy(entry)

    def action_problems(self) -> None:
        condition = self.monitor.condition
        problems = condition.problems

        def edit(chosen: str | None) -> None:
            if chosen:
                self._desktop.edit_file(*problems[int(chosen)][:2])

        rows = status.problem_rows(problems, condition.error)
        self.push_screen(Picker("Warnings and lint findings", rows, "enter edit"), edit)

    def action_command_palette(self) -> None:
        if len(self.screen_stack) == 1:
            super().action_command_palette()

    def action_help(self) -> None:
        title = self.pane.place.pane.capitalize()
        self.push_screen(TextDialog("Help", help_text(f"In {title}", self.pane.ACTIONS)))

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name
        self._saves.request(partial(save_preference, "theme", self.theme))
