"""A refreshed copy of git's staging area, kept in the cache.

After a clone or a checkout, git hashes many files again in every listing, until some command
refreshes the staging area. Reading may not write into the repository, so it refreshes a copy.
"""

import contextlib
import os
import time

from .. import atomic, git
from .folders import git_folders

_PREFIX = "staging-"
# Git rehashes any file that is as young as the staging area, counted in whole seconds.
_SETTLE_SECONDS = 1.0
_REFRESH = (
    *("-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}", "update-index", "-q"),
    *("--unmerged", "--ignore-missing", "--ignore-submodules", "--refresh", "--force-write-index"),
)


def variables(top: str, cache: str) -> dict[str, str]:
    """Those that make git use the copy, if there is one of the staging area as it is now."""
    with contextlib.suppress(OSError):
        if os.path.exists(copy := _path(cache, os.stat(_original(top)))):
            return {"GIT_INDEX_FILE": copy}
    return {}


def make(top: str, cache: str) -> None:
    """It only saves time, so a failure is no loss."""
    import shutil

    draft = os.path.join(cache, f"{_PREFIX}{os.urandom(6).hex()}")
    with contextlib.suppress(OSError, git.GitError), open(_original(top), "rb") as original:
        status = os.fstat(original.fileno())
        if time.time() - status.st_mtime < _SETTLE_SECONDS:
            return
        discard(cache)
        with open(draft, "wb") as copy:
            shutil.copyfileobj(original, copy)
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        git.GitCall(top, _REFRESH, variables={"GIT_INDEX_FILE": draft}).output(ok=(0, 1))
        atomic.move(draft, _path(cache, status))


def discard(cache: str) -> None:
    with contextlib.suppress(OSError):
        for name in os.listdir(cache):
            if name.startswith(_PREFIX):
                os.remove(os.path.join(cache, name))


def _original(top: str) -> str:
    return os.path.join(git_folders(top).own, "index")


def _path(cache: str, status: os.stat_result) -> str:
    return os.path.join(cache, f"{_PREFIX}{status.st_ino}-{status.st_size}-{status.st_ctime_ns}")
