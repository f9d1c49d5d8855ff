"""The Keep the Why projects in the folders around this one, as its dashboard scans them."""

import contextlib
import os

from ..system import files, git
from ..system.git.folders import git_folders
from .project import CONFIG_FILE

_DEPTH = 2
_MAX_FOLDERS = 5_000
_SKIPPED = ("node_modules", "venv", "__pycache__", "site-packages")


def projects(root: str) -> list[str]:
    """Those up to two levels below the folder that holds this one or its repository."""
    top = git.toplevel(root) or root
    main_checkout = os.path.dirname(git_folders(top).common)
    level = list(dict.fromkeys(map(os.path.dirname, (root, top, main_checkout))))
    folders = list(level)
    for _ in range(_DEPTH):
        level = [
            one for folder in level[:_MAX_FOLDERS] for one in files.folders_in(folder, _SKIPPED)
        ]
        folders += level[:_MAX_FOLDERS]
    return sorted({one for one in folders if os.path.isfile(os.path.join(one, CONFIG_FILE))})


def stamp(root: str) -> str:
    """Differs after a project near the root has come or gone, or its config has changed."""
    stamps = []
    for folder in projects(root):
        with contextlib.suppress(OSError):
            stamps.append((folder, files.stat_stamp(os.stat(os.path.join(folder, CONFIG_FILE)))))
    return files.blob_id(ascii(stamps).encode())
