"""The bars around every pane: tabs above; banner, status bar and footer below."""

import os

from textual.widgets import Input

from ...widgets import glyphs
from ...widgets.bar import Bar
from ...widgets.document import DocumentView
from ..common.spans import span
from ..monitors.evals import EvalMonitor
from ..monitors.waiting import queues
from ..panes.pane import Pane, PaneServices
from ..specs.table import SHARED
from . import profile_alerts, status
from .footer import footer_line


class Bars:
    """Owns the four bars, and redraws them from the monitors' state."""

    def __init__(self, services: PaneServices, evals: EvalMonitor, notice: str) -> None:
        self.tabs, self.banner, self.status, self.keys = Bar(), Bar(), Bar(), Bar()
        self.banner.add_class("banner").show()
        self._services, self._evals, self._notice = services, evals, notice

    def draw(self, pane: Pane) -> None:
        state, snapshot = self._services.monitor.state, self._services.profiles.snapshot
        width = self.tabs.app.size.width
        alerts, running = profile_alerts.status_parts(snapshot), self._evals.status_parts
        marks = {
            "profiles": profile_alerts.tab_mark(snapshot),
            "evals": f" {glyphs.RUNNING.text}" * bool(running),
        }
        project = os.path.basename(pane.workspace.project.root) if state.indexed else ""
        labels = [span(text, "strong warn") for text in (self._notice, self._notice.split(":")[0])]
        labels = labels if self._notice else [span(project, "muted")]
        self.tabs.show(status.tabs(marks, pane.place.tab, labels, width))
        self.banner.show(*profile_alerts.banner_lines(snapshot))
        waiting = queues(state, snapshot)
        self.status.show(status.status_line(state, [*alerts, *running], waiting, width))

    def draw_keys(self, pane: Pane, *, can_go_back: bool) -> None:
        if not self.keys.is_attached:  # The app is closing.
            return
        own = {action.name: action for action in pane.spec.actions}
        named = (own.get(name) or SHARED[name] for name in dict.fromkeys(pane.footer()))
        actions = [
            action
            for action in named
            if action.label and (pane.list.key or not action.needs_row)
            if action.name not in own or pane.applies(action)
            if action.name != "back" or can_go_back
        ]
        focused, fixed = self.keys.screen.focused, {}
        if typing := isinstance(focused, Input):
            fixed = {"enter": "go to results", "escape": "stop typing"}
        elif isinstance(focused, DocumentView):
            fixed = {"escape": "back to list"}
            actions.insert(0, SHARED["next-link"])
        can_open = bool(pane.list.key and not fixed)
        width = self.keys.app.size.width
        self.keys.show(footer_line(fixed, actions, width, typing=typing, can_open=can_open))
