"""Which changed paths git ignores, remembered so that a running build costs few calls of git."""

import contextlib
import os
from collections.abc import Collection

from ..system import files, git
from ..system.git.gitignored import check_ignore
from .other_checkouts import WORKTREES
from .project import CONFIG_FILE, Project

_MAX_REMEMBERED = 50_000


class IgnoredPaths:
    """Filters out the absolute paths that git ignores, except those that ktw reads anyway."""

    def __init__(self, project: Project) -> None:
        self._project = project
        contexts = (project.absolute(one.context) for one in project.members if one.context)
        self._always_read = [os.path.normpath(folder) for folder in contexts]
        self._always_read += project.cloned_contexts
        self._known: dict[str, bool] = {}

    def forget(self) -> None:
        """For when git's rules, or what it tracks, may have changed."""
        self._known = {}

    def without(self, paths: Collection[str]) -> set[str]:
        if len(self._known) > _MAX_REMEMBERED:
            self.forget()
        left = {path for path in paths if not self._is_ignored(path)}
        by_tree: dict[str, set[str]] = {}
        for path in left - self._known.keys():
            if top := git.toplevel(os.path.dirname(path)):
                inside = (one for one in git.ancestors(path) if len(one) > len(top))
                by_tree.setdefault(top, set()).update(inside)
        for top, asked in by_tree.items():
            self._ask(top, asked - self._known.keys())
        return {path for path in left if not self._is_ignored(path)}

    def _is_ignored(self, path: str) -> bool:
        # Git would be asked in that worktree, where the file is not ignored.
        if f"/{WORKTREES}/" in path.removeprefix(self._project.root):
            return "/.ktw/" not in f"{path}/"
        if "/.ktw/" in f"{path}/" or path.endswith(CONFIG_FILE):
            return False
        if any(files.is_within(path, folder) for folder in self._always_read):
            return False
        # A project that lies in an ignored folder is read without git.
        above = [one for one in git.ancestors(path) if self._known.get(one)]
        return bool(above) and not any(
            files.is_within(folder, one) for one in above for folder in self._project.boundaries
        )

    def _ask(self, top: str, paths: set[str]) -> None:
        self._known |= dict.fromkeys(paths, False)
        with contextlib.suppress(git.GitError):  # Then the change is looked at, which is safe.
            self._known |= dict.fromkeys(check_ignore(top, paths), True)
