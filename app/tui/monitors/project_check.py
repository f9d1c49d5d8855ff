"""One check of the working tree. It needs no Textual, so the first can run while that loads."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from ...core.features.handoffs.counts import HandoffCounts, count_handoffs
from ...core.features.hooks.refreshing import follow_change
from ...core.features.stale.marks import MarkedWorkspace
from ...core.index.index import IndexStatus
from ...core.index.updating.freshness import Progress
from ...core.model.entry import Problem
from ...core.system.errors import KtwError
from ...core.system.git import GitError
from ...core.system.git.state import RepoState, repo_state

Checked = tuple[IndexStatus, RepoState | None, tuple[Problem, ...], HandoffCounts]


class ProjectCheck:
    """Brings the index up to date, and reads git's state."""

    def __init__(self, folder: str) -> None:
        self.workspace = MarkedWorkspace(
            folder, watched=True, background=True, progress=self._report_progress
        )
        self.progress: Progress = lambda done, total: None
        self.stopped = threading.Event()
        """Setting it ends a long update."""
        self._ahead: Future[Checked] | None = None

    def start_ahead(self) -> None:
        """The next `run` only waits for this one."""
        pool = ThreadPoolExecutor(1)
        self._ahead = pool.submit(self._check)
        pool.shutdown(wait=False)

    def run(self) -> Checked:
        ahead, self._ahead = self._ahead, None
        return ahead.result() if ahead else self._check()

    def _check(self) -> Checked:
        workspace = self.workspace
        index, repo, problems = workspace.refresh(), None, tuple(workspace.problems)
        follow_change(workspace.project.root)
        try:
            repo = repo_state(workspace.project.root)
        except GitError as error:
            problems += (Problem(".git", 0, str(error)),)
        return index, repo, problems, count_handoffs(workspace.index)

    def _report_progress(self, done: int, total: int) -> None:
        if self.stopped.is_set():
            raise KtwError("closing")
        self.progress(done, total)
