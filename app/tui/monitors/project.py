"""Keeps the index, the git state and the lint findings current while the TUI runs."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from textual.app import App

from ...core.features.handoffs.counts import HandoffCounts
from ...core.index.index import IndexStatus
from ...core.model.entry import Problem
from ...core.system.git.state import RepoState
from ..common.jobs import DebouncedWorker
from .project_check import Checked, ProjectCheck

if TYPE_CHECKING:
    from ...core.features.handoffs.store import HandoffStore
    from ...core.features.records.lint import BackgroundLint

_PROGRESS_SECONDS = 0.2
# The first results come before the watcher and the linter.
_SETTLE_SECONDS = 0.3


class Progress(NamedTuple):
    """Files and commits done in a large index update. Both are 0 if another ktw runs it."""

    done: int
    total: int


class ProjectState(NamedTuple):
    """The index, git state, warnings and lint findings at one moment."""

    indexed: IndexStatus | None = None
    repo: RepoState | None = None
    warnings: tuple[Problem, ...] = ()
    findings: tuple[Problem, ...] | None = None
    """None before the first lint, and where there is nothing to lint."""
    linted_key: str = ""
    progress: Progress | None = None
    error: str = ""
    handoffs: HandoffCounts = HandoffCounts()
    checks: int = 0
    """Counts the checks of the working tree, for panes that read files which are not indexed."""

    @property
    def commit(self) -> str:
        return self.repo.commit if self.repo else ""

    @property
    def key(self) -> str:
        return self.indexed.key if self.indexed else ""

    @property
    def problems(self) -> list[Problem]:
        """Findings about an earlier state would point at the wrong lines, so they are held back."""
        return [*self.warnings, *(self.findings or () if self.linted_key == self.key else ())]


class ProjectMonitor:
    """Watches the working tree, and updates `state` in the background."""

    def __init__(
        self, app: App[None], check: ProjectCheck, changed: Callable[[ProjectState], None]
    ) -> None:
        """`changed` is called on the UI thread, with the state before the change."""
        self.workspace, self._check, self.stopped = check.workspace, check, check.stopped
        self.state = ProjectState()
        self._app, self._changed = app, changed
        self._watcher = threading.Thread(target=self._watch, name="ktw-watcher", daemon=True)
        self._progress_at = 0.0
        self._refreshes = DebouncedWorker(
            app, "refresh", self._refreshed, self._failed, deliver_all=True
        )
        self._lints = DebouncedWorker(app, "lint", self._linted, self._failed)
        check.progress = self._report_progress

    @cached_property
    def handoff_store(self) -> "HandoffStore":
        from ...core.features.handoffs.store import HandoffStore

        return HandoffStore(self.workspace)

    def refresh(self) -> None:
        self._refreshes.request(self._check.run)

    async def settled(self) -> None:
        """Waits for the check in hand, but not for long."""
        await self._refreshes.settled()

    def stop(self) -> None:
        self.stopped.set()
        # Python aborts if it exits while the watcher is inside its native library.
        if self._watcher.is_alive():
            self._watcher.join()

    def _update(self, state: ProjectState) -> None:
        before, self.state = self.state, state
        if before != state and not self.stopped.is_set():
            self._changed(before)

    def _refreshed(self, found: Checked) -> None:
        index, repo, warnings, handoffs = found
        fresh = self.state._replace(indexed=index, repo=repo, warnings=warnings, handoffs=handoffs)
        self._update(fresh._replace(progress=None, error="", checks=fresh.checks + 1))
        self._lints.request(lambda: (index.key, self._lint()), after=_SETTLE_SECONDS)
        self._start_watching()

    def _failed(self, message: str) -> None:
        self._update(self.state._replace(indexed=None, progress=None, error=message))
        self._start_watching()

    def _start_watching(self) -> None:
        if self._watcher.ident is None:
            self._watcher.start()

    def _watch(self) -> None:
        if self.stopped.wait(_SETTLE_SECONDS):
            return
        from ...core.sources.watch import changes

        for _ in changes(self.workspace.project, self.stopped):
            self._app.call_later(self.refresh)

    @cached_property
    def _linter(self) -> "BackgroundLint":
        from ...core.features.records.lint import BackgroundLint

        return BackgroundLint(self.stopped)

    def _lint(self) -> tuple[Problem, ...] | None:
        findings = self._linter.findings(self.workspace.project)
        if findings is None:
            return None
        return tuple(Problem(f.path, f.line, f"{f.code} {f.message}") for f in findings)

    def _linted(self, result: tuple[str, tuple[Problem, ...] | None]) -> None:
        self._update(self.state._replace(linted_key=result[0], findings=result[1]))

    def _report_progress(self, done: int, total: int) -> None:
        if (now := time.monotonic()) - self._progress_at > _PROGRESS_SECONDS:
            self._progress_at = now
            self._app.call_later(self._show_progress, Progress(done, total))

    def _show_progress(self, progress: Progress) -> None:
        if self._refreshes.is_running:
            self._update(self.state._replace(progress=progress))
