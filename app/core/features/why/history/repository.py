"""The git repositories of a project, as `why` reads them."""

import os
from functools import cached_property

from ....project.project import Project
from ....system import files, git
from ....system.git import objects
from ....system.git.folders import shallow_edge
from ..code import Lines
from . import commit_graph
from .blame import Blame, FileVersion, IgnoredCommits, ignored_commits, parse_blame

BLAME = ("blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file")
_DIFF = ("--no-ext-diff", "--no-textconv", "--text", "-U3")


class Repository:
    """One git repository. Methods raise GitError.

    Paths are from the project's root, except in a FileVersion.
    """

    def __init__(self, top: str, project: Project, cache: str = "") -> None:
        """`cache` is the folder that may hold a commit-graph of it."""
        self.top = top
        self._project, self._cache = project, cache
        self._variables = commit_graph.variables(cache) if cache else {}
        self._started: dict[str, git.GitCall] = {}

    @cached_property
    def shallow_edge(self) -> frozenset[str]:
        return shallow_edge(self.top)

    @cached_property
    def ignored(self) -> IgnoredCommits:
        return ignored_commits(self.top)

    @cached_property
    def head(self) -> str | None:
        return git.head(self.top)

    def git_path(self, path: str) -> str:
        return files.relative(self._project.absolute(path), self.top)

    def from_root(self, path: str) -> str:
        return files.relative(os.path.join(self.top, path), self._project.root)

    def content(self, blob: str) -> bytes:
        """Empty for an id of zeros, which stands for no file."""
        if not blob.strip("0"):
            return b""
        return git.GitCall(self.top, ["cat-file", "blob", blob]).output()

    def content_at(self, commit: str, path: str) -> bytes:
        """Empty if the commit has no such file."""
        return self.content(objects.blob_at(self.top, commit, self.git_path(path)) or "")

    def walk(self, *arguments: str, seconds: float | None = None) -> str:
        """Runs a command that goes through the history."""
        return git.run(self.top, *arguments, variables=self._variables, seconds=seconds)

    def last_commits(self, path: str, count: int, start: str = "") -> list[str]:
        if self.head is None:
            return []
        place = f":(literal){self.git_path(path)}"
        return self.walk("rev-list", f"-{count}", start or self.head, "--", place).split()

    def renamed_to(self, path: str) -> str:
        """The file's next name, or empty if it was not renamed."""
        options = ("-M", "-z", "--diff-filter=R", "--name-status")
        committed = [("diff-tree", "-r", "--no-commit-id", c) for c in self.last_commits(path, 1)]
        for command, *arguments in [("diff-index", "HEAD"), *committed]:
            parts = git.run(self.top, command, *options, *arguments, "--").split("\0")
            if new := dict(zip(parts[1::3], parts[2::3], strict=False)).get(self.git_path(path)):
                return self.from_root(new)
        return ""

    def earlier_names(self, path: str, start: str) -> list[str]:
        options = ("--follow", "-z", "--format=", "--name-status", "--diff-filter=R", start)
        parts = self.walk("log", *options, "--", f":(literal){self.git_path(path)}").split("\0")
        return [self.from_root(old) for old in parts[1::3]]

    def start_blame(self, version: FileVersion, lines: Lines | None) -> None:
        """Starts git in the background. `blame` with the same arguments collects the result."""
        if (key := ascii((version, lines))) not in self._started:
            ignored = "".join(f"{commit}\n" for commit in self.ignored.commits)
            options = ["--ignore-revs-file=/dev/stdin"] * bool(ignored) + line_options(lines or [])
            command = [*BLAME, *options, *filter(None, [version.commit]), "--", version.path]
            self._started[key] = git.GitCall(
                self.top, command, stdin=ignored.encode(), variables=self._variables
            )

    def blame(self, version: FileVersion, lines: Lines | None) -> Blame | None:
        """Sees through white space, renames and ignored commits. None if git lacks the file."""
        self.start_blame(version, lines)
        try:
            output = self._started.pop(ascii((version, lines))).output()
        except git.GitError as error:
            # Git has one exit code for a file that it does not know and for a failure.
            if error.code is None:
                raise
            known = version.commit or self.head
            if known and objects.blob_at(self.top, known, version.path):
                if not self._variables:
                    raise
                commit_graph.discard(self._cache)  # It may be damaged.
                self._variables = {}
                return self.blame(version, lines)
            return None
        return parse_blame(os.fsdecode(output))

    def start_diff(self, old: FileVersion, new: FileVersion) -> git.GitCall:
        side = [":".join(new)] if new.commit else ["--", f":(literal){new.path}"]
        return git.GitCall(self.top, ["diff", *_DIFF, ":".join(old), *side])

    def close(self) -> None:
        while self._started:
            self._started.popitem()[1].close()


class Repositories:
    """The project's repository, and those of sub-projects that have their own."""

    def __init__(self, project: Project, cache: str = "") -> None:
        self._project, self._cache = project, cache
        self._by_top: dict[str, Repository] = {}

    def of(self, path: str) -> Repository | None:
        top = git.toplevel(os.path.normpath(self._project.absolute(path)))
        if top and top not in self._by_top:
            cache = self._cache if top == git.toplevel(self._project.root) else ""
            self._by_top[top] = Repository(top, self._project, cache)
        return self._by_top[top] if top else None

    def close(self) -> None:
        for repository in self._by_top.values():
            repository.close()


def line_options(lines: Lines) -> list[str]:
    return [f"-L{first},{last}" for first, last in lines]
