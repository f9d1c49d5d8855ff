"""Reading a remote git repository, with a time limit and without ever prompting."""

import os

from .. import git

TIMEOUT_SECONDS = 20


class Unreachable(Exception):
    """The remote repository, or its branch, cannot be read."""


def tip(url: str, ref: str) -> str:
    """Text that changes when the branch or tag does; without one, when the default branch does."""
    found = _run("ls-remote", "--", url, ref or "HEAD")
    if not found:
        raise Unreachable(f"it has no branch or tag {ref!r}" if ref else "it has no default branch")
    return found


def clone(url: str, ref: str, folder: str) -> None:
    """Bare, so that none of its files is written out."""
    branch = [f"--branch={ref}"] if ref else []
    _run("clone", "--quiet", "--bare", "--depth=1", *branch, "--", url, folder)


def _run(*arguments: str) -> str:
    try:
        return git.run(os.curdir, *arguments, seconds=TIMEOUT_SECONDS, online=True)
    except git.GitError as error:
        raise Unreachable(error.reason) from None
