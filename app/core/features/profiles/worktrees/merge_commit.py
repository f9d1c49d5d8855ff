"""Making the commit that merges a topic's work, without touching the target's checkout."""

import os

from ....system import git
from ....system.errors import Refused
from ..checkouts import branch_in
from .creation import LONG_SECONDS

_HOOKS = ("pre-merge-commit", "prepare-commit-msg", "commit-msg")


def make(top: str, tip: str, head: str, tree: str, message: str) -> str:
    """`top` is the topic's worktree, clean and at `head`. `tree` is that merged into `tip`."""
    hooks = git.run(top, "rev-parse", "--path-format=absolute", "--git-path", "hooks").rstrip("\n")
    if any(os.access(os.path.join(hooks, one), os.X_OK) for one in _HOOKS):
        return _with_hooks(top, tip, head, message)
    is_signed = git.ask(top, "config", "--type=bool", "commit.gpgSign") == "true"
    options = ["-m", message, *["-S"] * is_signed]
    return git.run(top, "commit-tree", *options, "-p", tip, "-p", head, tree).strip()


def _with_hooks(top: str, tip: str, head: str, message: str) -> str:
    """Hooks read the merged files, so git merges in the worktree, where no agent runs."""

    def run(command: str, *arguments: str) -> None:
        git.run(top, command, "--quiet", *arguments, seconds=LONG_SECONDS, online=True)

    branch = branch_in(top)
    run("switch", "--no-recurse-submodules", "--no-overwrite-ignore", "--detach", tip)
    try:
        run("merge", "--no-ff", "--no-edit", "-m", message, head)
        return git.run(top, "rev-parse", "HEAD").strip()
    except git.GitError as error:
        raise Refused(f"nothing was merged, as the merge commit failed: {error}") from None
    finally:
        # This also ends a merge that a hook has refused.
        run("checkout", "--no-recurse-submodules", "--force", branch or head, "--")
