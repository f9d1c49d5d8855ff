"""Tells the bars which runs are going, and the user when one ends, whichever pane is shown."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.app import App

from ..core.evals.folders import runs_folder
from ..widgets.ink import Span
from . import toasts
from .jobs import Latest
from .places import target

if TYPE_CHECKING:
    from ..core.evals.runs import Runs, Standing

_TICK_SECONDS = 1.0


class EvalMonitor:
    """Until a project has a run, it loads none of their code."""

    def __init__(self, app: App[None], changed: Callable[[], None]) -> None:
        self._app, self._changed = app, changed
        self._is_started = False
        self._folder = ""
        self._runs: Runs | None = None
        self._running: list[Standing] = []
        # What went wrong is for the Evals pane to say.
        self._looks = Latest(app, "runs", self._seen, lambda _: self._seen([]), deliver_all=True)

    def start(self, root: str) -> None:
        if not self._is_started:
            self._is_started = True
            self._app.set_interval(_TICK_SECONDS, partial(self._tick, root))

    @property
    def status_parts(self) -> list[list[Span]]:
        if not self._running:
            return []
        done = sum(one.status.counts.done for one in self._running)
        total = sum(one.manifest.total for one in self._running)
        name = f"{len(self._running)} evals" if self._running[1:] else "eval"
        link = target("run", self._running[0].manifest.id)
        return [[Span(f"{name} {done:,}/{total:,}", "accent", link)]]

    def _tick(self, root: str) -> None:
        if not self._folder or os.path.isdir(self._folder):
            self._looks.request(partial(self._look, root))

    def _look(self, root: str) -> "list[Standing]":
        self._folder = self._folder or runs_folder(root)
        if not os.path.isdir(self._folder):
            return []
        from ..core.evals.runs import Runs

        self._runs = self._runs or Runs(root)
        return self._runs.listing().standings

    def _seen(self, standings: "list[Standing]") -> None:
        before, were_running = self.status_parts, {one.manifest.id for one in self._running}
        self._running = [one for one in standings if one.is_running]
        for one in standings:
            if one.manifest.id in were_running and not one.is_running:
                self._announce(one)
        if before != self.status_parts:
            self._changed()

    def _announce(self, standing: "Standing") -> None:
        from .panes.eval_rows import outcome_of

        word, reason = outcome_of(standing).text, standing.status.reason
        text = f"{standing.manifest.title}: {word}{f', as {reason}' if reason else ''}"
        is_bad = standing.status.state in ("stopped", "crashed", "interrupted")
        (toasts.complain if is_bad else toasts.tell)(self._app, text)
