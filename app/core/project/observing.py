"""What the config files look like now, to tell whether a remembered project still holds."""

import os

from ..system import files, git, memo
from ..system.folders import cache_folder
from ..system.git import sparse
from .project import ABSENT_CONFIGS, CONFIG_FILE, LEGACY_CONFIG_FILE, PROJECTS_NEAR


def observe(path: str) -> str:
    """What is at a path now, in a form that differs after any change that matters to config."""
    if path.startswith(ABSENT_CONFIGS):
        return ascii(_absent_configs(path.removeprefix(ABSENT_CONFIGS)))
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


def _absent_configs(folder: str) -> dict[str, str]:
    """Remembered, since every search in a sparse checkout would otherwise wait for git."""
    if not (top := sparse.sparse_top(folder)):
        return {}
    path, key = os.path.join(cache_folder(folder), "absent.json"), ascii(sparse.index_stamp(top))
    blobs: dict[str, str] | None = memo.recall(path, key=key)
    if blobs is None:
        names = (f":(glob)**/{name}" for name in (CONFIG_FILE, ".ktw/config.toml"))
        try:
            blobs = sparse.absent_from(top, *names, LEGACY_CONFIG_FILE)
        except git.GitMissing:
            return {}
        memo.remember(path, blobs, key=key)
    return blobs
