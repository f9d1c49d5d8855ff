"""A checkout's branch, commit and number of changed files, and the user's name."""

import getpass
from typing import NamedTuple

from .. import git


class RepoState(NamedTuple):
    """A summary of `git status`."""

    branch: str
    commit: str
    """Empty before the first commit."""
    changed: int


def repo_state(folder: str) -> RepoState | None:
    """None outside a repository. Raises GitError."""
    if git.toplevel(folder) is None:
        return None
    output = git.run(folder, "status", "--porcelain=v2", "--branch", "--no-ahead-behind")
    lines = output.split("\n")[:-1]
    headers = dict(line[2:].split(" ", 1) for line in lines if line.startswith("# "))
    commit = headers["branch.oid"]
    return RepoState(
        branch=headers["branch.head"],
        commit="" if commit == "(initial)" else commit,
        changed=len(lines) - len(headers),
    )


def user_name(folder: str) -> str:
    try:
        return git.ask(folder, "config", "user.name") or getpass.getuser()
    except git.GitMissing:
        return getpass.getuser()
