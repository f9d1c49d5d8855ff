"""What frames every pane: the tabs above it; the banner, the status and the key hints below."""

import os

from textual.widgets import Input

from ..core.tools.keys.actions import EVERYWHERE, MOVING
from ..widgets.banner import Banner
from ..widgets.bar import Bar
from ..widgets.document import DocumentView
from . import profile_alerts, status
from .eval_monitor import EvalMonitor
from .panes.pane import Pane, PaneServices
from .spans import span
from .waiting import queues

_SHARED = {action.name: action for action in (*EVERYWHERE, *MOVING)}


class Bars:
    def __init__(self, kit: PaneServices, evals: EvalMonitor, notice: str) -> None:
        self.tabs, self.banner, self.status, self.keys = Bar(), Banner(), Bar(), Bar()
        self._kit, self._evals, self._notice = kit, evals, notice

    def draw(self, pane: Pane) -> None:
        monitor, board, width = (
            self._kit.monitor,
            self._kit.profiles.board,
            self.tabs.app.size.width,
        )
        condition = monitor.condition
        alerts, running = profile_alerts.status_parts(board), self._evals.status_parts
        marks = {"profiles": " ●" * bool(alerts), "evals": " ▸" * bool(running)}
        project = os.path.basename(monitor.workspace.project.root) if condition.indexed else ""
        labels = [span(text, "strong warn") for text in (self._notice, self._notice.split(":")[0])]
        labels = labels if self._notice else [span(project, "muted")]
        self.tabs.show(status.tabs(marks, pane.place.tab, labels, width))
        self.banner.show(profile_alerts.banner_lines(board, width))
        waiting = queues(condition, board)
        self.status.show(status.status_line(condition, [*alerts, *running], waiting, width))

    def draw_keys(self, pane: Pane, *, can_go_back: bool) -> None:
        if not self.keys.is_attached:  # The app is closing.
            return
        focused = self.keys.screen.focused
        typing = isinstance(focused, Input)
        fixed = {"enter": "to results", "escape": "leave"} if typing else {}
        if pane.list.key and not typing:
            fixed = {"enter": "open"}
        own = {one.name: one for one in pane.ACTIONS if pane.is_apt(one)}
        hinted = pane.hinted()
        names = [*(name for name in own if name not in hinted), *hinted]
        actions = [
            action
            for action in (own.get(name) or _SHARED.get(name) for name in names)
            if action and action.label and (pane.list.key or not action.needs_a_row)
            if action.name != "back" or can_go_back
        ]
        if isinstance(focused, DocumentView):
            fixed = {"escape": "list"}
            actions.insert(0, _SHARED["next-link"])
        width = self.keys.app.size.width
        self.keys.show(status.key_hints(fixed, actions, typing=typing, width=width))
