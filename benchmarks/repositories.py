"""Whole real repositories: recall on their questions, and speed beside git and a baseline."""

import contextlib
import itertools
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ktw_tui.core.index.search.finder import DEFAULT_RANK
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder

from . import data, tuning
from .data import GIT
from .speed import KTW, clear_cache, side_by_side, timed, timed_with_memory

_LARGE = "instar"
_WORDS = ("tunnel", "watchdog", "lease", "telegram", "sentinel", "quota", "migration")

Row = tuple[str, str, str, bool]


def recall(source: Path, repos: Path) -> Iterator[Row]:
    """Of whole searches, with the weights as they are shipped."""
    for asked in data.repo_questions(source):
        with contextlib.closing(Workspace(str(repos / asked.repo), watched=True)) as workspace:
            for rank in ("bm25", DEFAULT_RANK):
                first, ten = tuning.found_recall(workspace, asked.questions, rank)
                label = f"`{rank}` recall@1 / @10, {asked.name} ({len(asked.questions)} questions)"
                yield label, f"{first:.2f} / {ten:.2f}", "–", True


def _git(folder: Path, *arguments: object) -> str:
    command = [*GIT, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.PIPE).strip()


class _Commands:
    """On a copy of the repository, since it commits."""

    def __init__(self, repo: Path, questions: Sequence[str]) -> None:
        self.repo = repo
        self.peak_memory = 0.0
        self._questions, self._words = itertools.cycle(questions), itertools.cycle(_WORDS)
        self._word = _WORDS[0]
        self._edited = itertools.cycle(sorted(repo.glob("src/core/*.ts"))[::41])
        self._worktrees = (repo.with_name(f"worktree-{number}") for number in itertools.count())

    def _find(self, text: str, folder: Path | None = None) -> float:
        return timed(KTW, "-C", folder or self.repo, "find", text)

    def by_git(self) -> float:
        self._word = word = next(self._words)
        git = ("git", "-C", self.repo)
        return timed(*git, "grep", "-i", word) + timed(*git, "log", "-i", "--grep", word)

    def word(self) -> float:
        return self._find(self._word)

    def question(self) -> float:
        return self._find(next(self._questions))

    def cold(self) -> float:
        clear_cache(self.repo)
        seconds, memory = timed_with_memory(KTW, "-C", self.repo, "find", self._word)
        self.peak_memory = max(self.peak_memory, memory)
        return seconds

    def after_commit(self) -> float:
        with open(next(self._edited), "a", encoding="utf-8") as file:
            file.write("\n// The order matters here, because the lease must be held first.\n")
        _git(self.repo, "add", "--update")
        # Not `git commit`, which refuses a checkout that lacks a large file's content.
        tree = _git(self.repo, "write-tree", "--missing-ok")
        message = "Explain the order\n\nIt was reversed twice by mistake."
        commit = _git(self.repo, "commit-tree", "-p", "HEAD", "-m", message, tree)
        _git(self.repo, "update-ref", "HEAD", commit)
        seconds = self.word()
        self.word()
        return seconds

    def new_worktree(self) -> float:
        _git(self.repo, "worktree", "add", "--detach", folder := next(self._worktrees), "HEAD~3")
        seconds = self._find(self._word, folder)
        _git(self.repo, "worktree", "remove", "--force", folder)
        return seconds


def speed(source: Path, repos: Path, baseline: Path, scratch: Path) -> Iterator[Row]:
    repo = Path(shutil.copytree(repos / _LARGE, scratch / _LARGE, symlinks=True)).resolve()
    time.sleep(1)
    _git(repo, "status")
    asked = next(one for one in data.repo_questions(source) if one.name == _LARGE)
    ktw = _Commands(repo, [one["question"] for one in asked.questions])

    def row(
        label: str,
        ours: Callable[[], float],
        other: str,
        theirs: Callable[[], float],
        *sizes: float,
    ) -> Row:
        rounds, limit = sizes
        found = side_by_side("", ours, theirs, int(rounds))
        times = f"{found[''] * 1000:,.0f} ms / {found['_baseline'] * 1000:,.0f} ms"
        result = f"{found['_ratio']:.2f}× {other} ({times})"
        return f"{_LARGE}: {label}", result, f"≤ {limit:g}×", found["_ratio"] <= limit

    by_git = "`git grep -i` plus `git log -i --grep`"
    yield row(
        "cold index", ktw.cold, "baseline.py", lambda: timed(sys.executable, baseline, repo), 3, 2
    )
    size = sum(one.stat().st_size for one in Path(cache_folder(str(repo))).iterdir()) / 1e6
    for label, amount in (("peak memory of all its processes", ktw.peak_memory), ("cache", size)):
        yield f"{_LARGE}: cold index, {label}", f"{amount:.0f} MB", "≤ 500 MB", amount <= 500
    yield row("warm `find`, one word", ktw.word, by_git, ktw.by_git, 21, 0.6)
    yield row("warm `find`, a whole question", ktw.question, by_git, ktw.by_git, 30, 0.6)
    yield row("first query after a commit", ktw.after_commit, "a warm `find`", ktw.word, 11, 3)
    yield row("first query in a new worktree", ktw.new_worktree, "a cold index", ktw.cold, 3, 0.2)
