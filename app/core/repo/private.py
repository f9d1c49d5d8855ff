"""Where a project's private data is: it follows a moved repository, and no clone gets it."""

import hashlib
import os

from ..errors import BadInput
from . import git


def name_for(text: str) -> str:
    """One that is safe in a path."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def private_folder(root: str) -> str:
    if not (found := git.run(root, "rev-parse", "--git-common-dir", "--show-prefix")):
        if git.toplevel(root):
            raise BadInput(f"git cannot read {root}, where private data is; try `git status`")
        import platformdirs

        return str(platformdirs.user_state_path("ktw") / "projects" / name_for(root))
    common, prefix, _ = found.rsplit("\n", 2)
    inner = ("projects", name_for(prefix)) if prefix else ()
    return os.path.realpath(os.path.join(root, common, "ktw", *inner))
