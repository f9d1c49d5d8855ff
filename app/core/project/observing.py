"""What the config files look like now, to tell whether a remembered project still holds."""

import os

from ..system import files, git
from ..system.git import sparse
from .project import ABSENT_CONFIGS, CONFIG_FILE, LEGACY_CONFIG_FILE, PROJECTS_NEAR


def observe(path: str) -> str:
    """What is at a path now, in a form that differs after any change that matters to config."""
    if path.startswith(ABSENT_CONFIGS):
        names = (f":(glob)**/{name}" for name in (CONFIG_FILE, ".ktw/config.toml"))
        return ascii(sparse.absent(path.removeprefix(ABSENT_CONFIGS), *names, LEGACY_CONFIG_FILE))
    if path.startswith(PROJECTS_NEAR):
        from .nearby import stamp

        return stamp(path.removeprefix(PROJECTS_NEAR))
    path = os.path.expanduser(path)
    if not os.path.lexists(path):
        return "nothing"
    real = os.path.realpath(path)
    if os.path.isdir(real):
        return f"{real} is a folder in {git.toplevel(real)}"
    try:
        return f"{real} holds {files.blob_id(files.read(path, [os.path.dirname(path)]).data)}"
    except files.Unreadable as error:
        return f"{real} is {error}"
