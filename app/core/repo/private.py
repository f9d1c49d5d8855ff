"""Where a project's private data is: it follows a moved repository, and no clone gets it."""

import hashlib
import os

import platformdirs

from ..errors import BadInput
from ..system import git


def name_for(text: str) -> str:
    """One that is safe in a path."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def private_folder(root: str) -> str:
    outside_git = str(platformdirs.user_state_path("ktw") / "projects" / name_for(root))
    if git.toplevel(root) is None:
        return outside_git
    try:
        found = git.run(root, "rev-parse", "--git-common-dir", "--show-prefix")
    except git.GitError as error:
        cause = f"git cannot read {root}, where private data is: {error.complaint}"
        raise BadInput(cause) from None
    common, prefix, _ = found.rsplit("\n", 2)
    inner = ("projects", name_for(prefix)) if prefix else ()
    in_git = os.path.realpath(os.path.join(root, common, "ktw", *inner))
    # What was stored before `git init` is not moved, since sessions and runs may be using it.
    return outside_git if os.path.isdir(outside_git) and not os.path.isdir(in_git) else in_git
