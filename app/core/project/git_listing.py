"""Asking git for a folder's files. A command may ask ahead, so that git works while it starts."""

import contextlib
import os
import time
from collections.abc import Iterator

from ..system import git
from ..system.errors import BadInput
from ..system.folders import cache_folder
from ..system.git import staging_copy
from .project import locate

_TRACKED = ("ls-files", "-z", "-v", "--stage", "--modified")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules/")
_HEAD = ("rev-parse", "--verify", "--quiet", "HEAD")

_ahead: dict[tuple[str, str], "GitListing"] = {}


class GitListing:
    """The running calls of git that list a folder's tracked files, its other files, and HEAD."""

    def __init__(self, folder: str, top: str, cache: str, *, spool: str = "") -> None:
        """With a `cache`, git reads its copy of the staging area, if there is one."""
        self.started_at = time.time()
        self._variables = staging_copy.variables(top, cache) if cache else {}
        self.uses_copy = bool(self._variables)
        self._is_spooled = bool(spool)
        with contextlib.ExitStack() as running:
            self._calls = []
            for arguments, place in ((_TRACKED, spool), (_UNTRACKED, ""), (_HEAD, "")):
                call = git.GitCall(folder, arguments, variables=self._variables, spool=place)
                self._calls.append(running.enter_context(contextlib.closing(call)))
            self.close = running.pop_all().close

    def answers(self) -> tuple[bytes, bytes, bytes] | None:
        """None if the cache may be at fault, so that git must be asked without it."""
        tracked, untracked, head = self._calls
        try:
            answers = tracked.output(), untracked.output(), head.output(ok=(0, 1))
        except git.GitError:
            if self.uses_copy or self._is_spooled:
                return None
            raise
        finally:
            self.close()
        # Git takes a staging area that is gone for an empty one.
        return answers if all(map(os.path.exists, self._variables.values())) else None


def git_listing(folder: str, top: str, cache: str) -> GitListing:
    """The one that was started ahead, the first time; else a new one."""
    return _ahead.pop((folder, cache), None) or GitListing(folder, top, cache)


@contextlib.contextmanager
def listing_ahead(start: str) -> Iterator[None]:
    """For a command that changes no file. It does nothing unless the project has a cache."""
    with contextlib.suppress(BadInput, OSError):  # The command itself will say what is wrong.
        cache = cache_folder(folder := locate(start))
        if (top := git.toplevel(folder)) and os.path.isdir(cache):
            _ahead[folder, cache] = GitListing(folder, top, cache, spool=cache)
    try:
        yield
    finally:
        while _ahead:
            _ahead.popitem()[1].close()
