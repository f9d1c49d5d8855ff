"""Every file of a project, each with a stamp that changes when the file does."""

import os
import posixpath
import time
from collections import defaultdict
from functools import cached_property

from ..repo import files
from ..repo.listing import separate_trees
from ..repo.project import Project
from ..system import git

MAX_CODE_BYTES = 2_000_000
_REGULAR_MODE = "100"


class Tree:
    """One look at the working tree. Paths are from the root."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.taken_at = time.time()
        self.stamps: dict[str, str] = {}
        for folder in separate_trees(project):
            base = files.relative(folder, project.root)
            prefix = "" if base == "." else f"{base}/"
            for path, stamp in (_from_git(folder) or _from_walk(folder)).items():
                stamp = stamp or _stamp_of(os.path.join(folder, path))
                if stamp and path.isprintable():
                    self.stamps[prefix + path] = stamp

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.stamps:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def ending_in(self, tail: str) -> list[str]:
        namesakes = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in namesakes if ends_in(path, tail))

    def read(self, path: str) -> files.Content:
        """Raises files.Unreadable, also for what is too large to be code that people read."""
        place = self.project.absolute(path)
        if os.path.isfile(place) and os.path.getsize(place) > MAX_CODE_BYTES:
            raise files.Unreadable(f"larger than the limit of {MAX_CODE_BYTES // 1_000_000} MB")
        content = files.read(place, self.project.boundaries)
        if b"\0" in content.data:
            raise files.Unreadable("binary, or not UTF-8")
        return content


def ends_in(path: str, tail: str) -> bool:
    return f"/{path}".endswith(f"/{tail}")


def _from_git(folder: str) -> dict[str, str | None]:
    """A file that git finds unchanged is stamped with its blob id."""
    options = ("-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
    try:
        output = git.toplevel(folder) and git.run(folder, "ls-files", *options)
    except git.GitMissing:
        return {}
    found: dict[str, str | None] = {}
    for record in (output or "").split("\0")[:-1]:
        if record[0] == "?":
            found[record[2:]] = None
        else:
            fields, _, path = record.partition("\t")
            is_clean = fields.startswith(f"H {_REGULAR_MODE}") and path not in found
            found[path] = fields.split(" ")[2] if is_clean else None
    return found


def _from_walk(folder: str) -> dict[str, str | None]:
    from ..repo.walk import walk

    return walk(folder, ("",), obey_gitignore=True)[0]


def _stamp_of(path: str) -> str:
    """Empty for a file that is gone, a symlink and a submodule."""
    if os.path.islink(path) or not os.path.isfile(path):
        return ""
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
