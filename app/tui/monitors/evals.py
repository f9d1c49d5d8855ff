"""Watches the eval runs, whichever pane is shown."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.app import App

from ...core.features.evals.storage.folders import runs_folders
from ...widgets.styled_text import Span
from ..common.jobs import DebouncedWorker
from ..common.places import target

if TYPE_CHECKING:
    from ...core.features.evals.runs import RunInfo, RunStore

_RUNNING_SECONDS, _IDLE_SECONDS = 1.0, 2.0


class EvalMonitor:
    """Polls the eval runs. It imports their code only once the project has one."""

    def __init__(
        self, app: App[None], changed: Callable[[], None], ended: "Callable[[RunInfo], None]"
    ) -> None:
        """`changed` is called when a run appears, goes or moves on."""
        self._app, self._changed, self._ended = app, changed, ended
        self._root = ""
        self._seen_last: object = []
        self._folders: list[str] = []
        self._runs: RunStore | None = None
        self._running: list[RunInfo] = []
        # Errors are left for the Evals pane to show.
        self._polls = DebouncedWorker(
            app, "runs", self._seen, lambda _: self._seen([]), deliver_all=True
        )

    def start(self, root: str) -> None:
        if not self._root:
            self._root = root
            self._polls.request(self._poll)

    @property
    def status_parts(self) -> list[list[Span]]:
        if not self._running:
            return []
        done = sum(one.status.counts.done for one in self._running)
        total = sum(one.manifest.total for one in self._running)
        name = f"{len(self._running)} evals" if self._running[1:] else "eval"
        link = target("run", self._running[0].manifest.id)
        return [[Span(f"{name}: {done:,}/{total:,} samples", "accent", link)]]

    def _poll(self) -> "list[RunInfo]":
        self._folders = self._folders or runs_folders(self._root)
        if not any(map(os.path.isdir, self._folders)):
            return []
        from ...core.features.evals.runs import RunStore

        self._runs = self._runs or RunStore(self._root)
        return self._runs.listing().runs

    def _seen(self, runs: "list[RunInfo]") -> None:
        were_running = {one.manifest.id for one in self._running}
        self._running = [one for one in runs if one.is_running]
        for one in runs:
            if one.manifest.id in were_running and not one.is_running:
                self._ended(one)
        seen = [(one.manifest.id, one.status, one.export) for one in runs]
        if seen != self._seen_last:
            self._seen_last = seen
            self._changed()
        seconds = _RUNNING_SECONDS if self._running else _IDLE_SECONDS
        self._app.set_timer(seconds, lambda: self._polls.request(self._poll))
