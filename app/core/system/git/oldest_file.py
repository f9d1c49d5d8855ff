"""Which of several files came first, so that a copy does not take the original's Ids."""

import contextlib
import os
from collections.abc import Collection

from .. import git
from ..creation_time import created_at
from . import objects

_MAX_TRACED = 500


class FileAges:
    """Orders files by age: tracked ones by the commit that added them, then the others."""

    def __init__(self, root: str, paths: Collection[str]) -> None:
        """Paths are from the root. Raises GitError."""
        self._root = root
        self._tracked: set[str] = set()
        self._added: dict[str, int] = {}
        if git.toplevel(root):
            with contextlib.suppress(git.GitMissing):
                self._tracked = set(git.run(root, "ls-files", "-z").split("\0")) & set(paths)
        if 1 < len(self._tracked) <= _MAX_TRACED:
            # A new repository has no history, and a partial clone may lack it.
            with contextlib.suppress(git.GitError):
                self._added = _added(root, sorted(self._tracked))

    def first(self, paths: Collection[str]) -> str:
        shortest = min(map(_stem, paths), key=len)

        def rank(path: str) -> tuple[object, ...]:
            is_named_as_copy = shortest in _stem(path) and shortest != _stem(path)
            # A clone gives its files times of its own, and every clone must choose alike.
            age = () if path in self._added else self._age(path)
            added = self._added.get(path, float("inf"))
            return path not in self._tracked, added, is_named_as_copy, age, path

        return min(paths, key=rank)

    def _age(self, path: str) -> tuple[int, ...]:
        place = os.path.join(self._root, path)
        try:
            changed = os.stat(place).st_mtime_ns
        except OSError:
            return ()
        created = created_at(place) or changed
        return min(created, changed), created


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _added(root: str, paths: list[str]) -> dict[str, int]:
    """A number for each path, which is lower the earlier its commit is."""
    options = ("--no-renames", "--diff-filter=A", "--relative", "--topo-order", "--reverse")
    shown = ("-z", "--name-only", "--format=%x01")
    log = git.run(root, "log", *options, *shown, "--", *paths, variables=objects.LITERAL)
    commits = enumerate(log.split("\x01"))
    return {one.lstrip("\n"): number for number, added in commits for one in added.split("\0")}
