"""The adapter for GitPython, which builds git's commands and parses its answers.

Import it inside a function: it takes about 50 ms to load. context/start-up.md says why git is still
started by `GitCall`, and why GitPython's own readers of refs and objects are not used.
"""

import io
import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any

from . import GitCall

# On import GitPython runs `git version`, with no time limit, and fails if there is no git.
_NO_VERSION_CHECK = {"GIT_PYTHON_GIT_EXECUTABLE": os.devnull, "GIT_PYTHON_REFRESH": "quiet"}
_users_own = {name: os.environ[name] for name in _NO_VERSION_CHECK if name in os.environ}
os.environ.update(_NO_VERSION_CHECK)
try:
    from git import NULL_TREE, Diff, Diffable, Git, Repo
    from git.objects.util import from_timestamp, parse_actor_and_date
finally:
    for _name in _NO_VERSION_CHECK:
        del os.environ[_name]
    os.environ.update(_users_own)


class GitCommands(Git):
    """GitPython's commands, run by `GitCall`: with a time limit, offline, and raising GitError."""

    def __init__(
        self,
        folder: str,
        settings: Sequence[str] = (),
        *,
        variables: Mapping[str, str] = {},
        seconds: float | None = None,
        limit: int | None = None,
    ) -> None:
        """`settings` go before each command. At `limit` bytes, output is cut to whole lines."""
        super().__init__()
        self._folder, self._settings, self._variables = folder, settings, variables
        self._seconds, self._limit = seconds, limit
        self.is_cut = False

    def execute(self, command: Any, *_: Any, as_process: bool = False, **__: Any) -> Any:
        # Without it, ids are cut to 40 digits. GitPython's `Diff` refuses those of SHA-256.
        arguments = [*self._settings, *(one for one in command[1:] if one != "--full-index")]
        call = GitCall(self._folder, arguments, variables=self._variables, seconds=self._seconds)
        output = call.output(limit=self._limit)
        self.is_cut = len(output) == self._limit
        if self.is_cut:
            output = output[: output.rfind(b"\n") + 1]
        if as_process:
            return SimpleNamespace(stdout=io.BytesIO(output), stderr=None, wait=lambda **_: 0)
        return os.fsdecode(output)


class _CommandsOnly(Repo):
    """A `Repo` that opens nothing: no config, refs or submodules."""

    submodules: Any = ()

    def __init__(self, commands: GitCommands) -> None:
        self.git = commands


class _Revision(Diffable):
    """A commit by its hash. Unlike a `Commit`, it reads nothing from the repository."""

    def __init__(self, commands: GitCommands, commit: str) -> None:
        self.repo = _CommandsOnly(commands)
        self._commit = commit

    def __str__(self) -> str:
        return self._commit


def diffs(commands: GitCommands, parent: str | None, commit: str, **options: Any) -> list[Diff]:
    """Each changed file with its patch. Without a parent, every file is new."""
    old, new = (parent, commit) if parent else (commit, NULL_TREE)
    return _Revision(commands, old).diff(new, create_patch=True, **options)


def author_and_date(line: str) -> tuple[str, datetime]:
    """From `author NAME <EMAIL> SECONDS ZONE`. The date is 1970-01-01 if missing or impossible."""
    author, seconds, zone = parse_actor_and_date(line)
    try:
        return author.name or "", from_timestamp(seconds, zone)
    except (ValueError, OverflowError, OSError):
        return author.name or "", datetime.fromtimestamp(0, UTC)
