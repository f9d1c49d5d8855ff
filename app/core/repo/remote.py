"""Reading a git repository elsewhere, with a time limit and without ever prompting."""

import subprocess

from .. import processes
from ..system import git

TIMEOUT_SECONDS = 20


class Unreachable(Exception):
    pass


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
    environment = git.environment() | {"GIT_TERMINAL_PROMPT": "0"}
    try:
        done = processes.run(["git", *arguments], TIMEOUT_SECONDS, environment)
    except OSError as error:
        raise Unreachable(f"git could not be started: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise Unreachable(f"no answer within {TIMEOUT_SECONDS} seconds") from None
    if done.code:
        raise Unreachable(done.complaint.strip().partition("\n")[0].removeprefix("fatal: "))
    return done.output
