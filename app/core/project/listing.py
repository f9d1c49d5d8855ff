"""Listing every file of a project, each with a stamp that changes when the file does."""

import contextlib
import hashlib
import os
import re
import stat
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from ..model.entry import Problem
from ..system import files, git
from ..system.git import staging_copy
from ..system.git.folders import git_folders, shallow_edge
from . import data_roots, other_checkouts
from .git_listing import git_listing
from .project import MARKDOWN_SUFFIXES, STORES, Project

# Any tag but H means modified, unmerged, or a file that git was told not to check.
_UNVERIFIED = re.compile(rb"\0(?:([^H\0]) |H 120000)([^\t]*)\t([^\0]*)")
_REGULAR = r"\0H 100\d+ (\w+) \d\t([^\0]*)"
# Beyond these, a file's size and times stand in for the hash of its content.
_MAX_HASHED_FILES, _MAX_HASHED_BYTES = 200, 1_000_000
_SLOW_SECONDS = 0.1


class FileListing:
    """A snapshot of the working tree. Paths are from the project's root.

    A clean tracked file is stamped with its blob id from git, a dirty or untracked one with the id
    of its content, and one outside git with its size and times.
    """

    def __init__(self, project: Project, cache: str = "") -> None:
        self.project = project
        self.taken_at = time.time()
        self.problems: list[Problem] = []
        self.uses_git = True
        """False if any folder has only sizes and times as stamps."""
        self.trees: list[str] = []
        """The folders that git listed."""
        self.head = ""
        """Of the root's repository. Empty without git, and before the first commit."""
        self.outside_checkout: dict[str, str] = {}
        """Tracked files that a sparse checkout leaves out, with their blobs."""
        self.is_slow = False
        """Git took long, and may be quicker with a `staging_copy`."""
        self._cache = cache
        self._tracked: dict[str, bytes] = {}
        self._own_stamps: dict[str, str] = {}
        for folder in separate_trees(project):
            if not self._add_from_git(folder):
                self._add_from_walk(folder)
        self._add_ignored_contexts()
        for folder in project.cloned_contexts:
            self._add_cloned_context(folder)
        others = other_checkouts.of(project.root)
        for home in (*data_roots.of_members(project), *data_roots.above(project.root)):
            for store in STORES:
                self._add_store(home.path(store), project.absolute(home.folder))
                if others:
                    folder = project.absolute(home.path(store))
                    self._own_stamps.update(other_checkouts.unmerged(project.root, others, folder))

    @cached_property
    def stamps(self) -> dict[str, str]:
        found = {
            prefix + path: blob
            for prefix, output in self._tracked.items()
            for blob, path in re.findall(_REGULAR, os.fsdecode(output))
        }
        return {path: stamp for path, stamp in (found | self._own_stamps).items() if stamp}

    @property
    def submodules(self) -> list[str]:
        """Those that are not read, since they are not sub-projects."""
        found = (
            prefix + os.fsdecode(path)
            for prefix, output in self._tracked.items()
            if b" 160000 " in output
            for path in re.findall(rb"\0. 160000 [^\t]*\t([^\0]*)", output)
        )
        read = [*self.trees, *(self.project.absolute(one.folder) for one in self.project.clones)]
        return [path for path in found if self.project.absolute(path) not in read]

    @cached_property
    def fingerprint(self) -> str:
        """Differs whenever a stamp or the history does, and is quicker to take than `stamps`."""
        digest = hashlib.sha1(usedforsecurity=False)
        for output in self._tracked.values():
            digest.update(output)
        digest.update(ascii((self.settings, self._own_stamps, self.head)).encode())
        return digest.hexdigest()

    @cached_property
    def settings(self) -> str:
        """A hash of the config, git attributes and .mailmap, which affect every file or commit."""
        attributes = [_stamp(path, may_hash=True) for path in self.outer_attributes]
        history = [self.mailmap, sorted(self.shallow_edge)]
        described = ascii((self.project, attributes, history, self.outside_checkout))
        return files.blob_id(described.encode())

    @property
    def outer_attributes(self) -> list[str]:
        """The files of git attributes that are not listed: this clone's own, and those above."""
        found = []
        for tree in self.trees:
            top = git.toplevel(tree) or tree
            above = (one for one in git.ancestors(tree)[1:] if files.is_within(one, top))
            found += [os.path.join(folder, ".gitattributes") for folder in above]
            found.append(os.path.join(git_folders(top).common, "info", "attributes"))
        return found

    @cached_property
    def top(self) -> str:
        """The top folder of the root's repository, or empty."""
        return git.toplevel(self.project.root) or ""

    @cached_property
    def shallow_edge(self) -> frozenset[str]:
        return shallow_edge(self.top) if self.head else frozenset()

    @cached_property
    def mailmap(self) -> str:
        """The stamp of .mailmap."""
        return _stamp(os.path.join(self.top, ".mailmap"), may_hash=True) if self.head else ""

    def _add_from_git(self, folder: str) -> bool:
        if (top := git.toplevel(folder)) is None:
            return False
        try:
            tracked, untracked, head = self._ask_git(folder, top)
            if not (tracked or untracked) and folder != top and _is_ignored(folder):
                return False
        except git.GitMissing as error:
            message = f"skipped: all commits, as {error.reason}"
            self.problems.append(Problem(self._prefix(folder) or ".", 0, message))
            return False
        prefix = self._prefix(folder)
        self.trees.append(folder)
        if not prefix:
            self.head = head.decode().strip() or git.head(folder) or ""
        self._tracked[prefix] = b"\0" + tracked
        listed = _UNVERIFIED.findall(self._tracked[prefix])
        fields = {os.fsdecode(path): (tag + b" " + rest).upper() for tag, rest, path in listed}
        paths = [*fields, *os.fsdecode(untracked).split("\0")[:-1]]
        may_hash = len(paths) <= _MAX_HASHED_FILES
        for path in paths:
            stamp = self._own_stamps[prefix + path] = _stamp(f"{folder}/{path}", may_hash=may_hash)
            if not stamp and fields.get(path, b"").startswith(b"S 100"):
                self.outside_checkout[prefix + path] = fields[path].split()[2].decode().lower()
        return True

    def _ask_git(self, folder: str, top: str) -> tuple[bytes, bytes, bytes]:
        cache = self._cache if folder == self.project.root else ""
        asked, waiting_since = git_listing(folder, top, cache), time.time()
        self.taken_at = min(self.taken_at, asked.started_at)
        if (answers := asked.answers()) is None:
            staging_copy.discard(cache)
            self._cache = ""
            return self._ask_git(folder, top)
        if cache and not asked.uses_copy:
            self.is_slow = time.time() - waiting_since > _SLOW_SECONDS
        return answers

    def _prefix(self, folder: str) -> str:
        base = files.relative(folder, self.project.root)
        return "" if base == "." else f"{base}/"

    def _add_from_walk(self, folder: str) -> None:
        self.uses_git = False
        self._walk(folder, ("",), obey_gitignore=True)

    def _walk(self, folder: str, suffixes: tuple[str, ...], *, obey_gitignore: bool) -> None:
        from ..system.walk import walk

        found, unreadable = walk(folder, suffixes, obey_gitignore=obey_gitignore)
        self.problems += [
            Problem(files.relative(path, self.project.root), 0, "skipped: unreadable folder")
            for path in unreadable
        ]
        prefix = self._prefix(folder)
        for path, stamp in found.items():
            self._own_stamps[prefix + path] = stamp or _stamp(f"{folder}/{path}", may_hash=True)

    def _add_ignored_contexts(self) -> None:
        """A context folder that config names is read even if git ignores all of it."""
        for member in self.project.members:
            if member.context and not self._has_markdown_in(member.context):
                folder = self.project.absolute(member.context)
                if not self.uses_git or _is_ignored(folder):
                    self._add_from_walk(folder)

    def _add_cloned_context(self, folder: str) -> None:
        """Not through git, which would cost every search three calls for each clone."""
        prefix = self._prefix(folder)
        try:
            names = [one for one in os.listdir(folder) if one.lower().endswith(MARKDOWN_SUFFIXES)]
        except OSError:
            self.problems.append(Problem(prefix, 0, "skipped: unreadable folder"))
            return
        may_hash = len(names) <= _MAX_HASHED_FILES
        for name in sorted(names):
            self._own_stamps[prefix + name] = _stamp(f"{folder}/{name}", may_hash=may_hash)

    def _has_markdown_in(self, folder: str) -> bool:
        inside = "" if folder == "." else f"{folder}/"
        tracked = (
            name
            for prefix, output in self._tracked.items()
            if inside.startswith(prefix)
            for name in _after(output, os.fsencode(f"\t{inside.removeprefix(prefix)}"))
        )
        others = (path[len(inside) :] for path in self._own_stamps if path.startswith(inside))
        return any(
            "/" not in name and name.lower().endswith(MARKDOWN_SUFFIXES)
            for name in chain(tracked, others)
        )

    def _add_store(self, store: str, within: str) -> None:
        """Not through git: these files count even if ignored, and thousands may be untracked."""
        folder = self.project.absolute(store)
        if not os.path.exists(folder):
            return
        if files.is_within(os.path.realpath(folder), within):
            self._walk(folder, (".json",), obey_gitignore=False)
        else:
            self.problems.append(Problem(store, 0, "skipped: a symlink that leaves the project"))


def _after(output: bytes, start: bytes) -> Iterator[str]:
    """The rest of each record of a listing in which `start` stands."""
    at = 0
    while (at := output.find(start, at) + 1) > 0:
        yield os.fsdecode(output[at - 1 + len(start) : output.index(b"\0", at)])


def _stamp(path: str, *, may_hash: bool) -> str:
    """Empty for a file that is gone, and for a folder."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return ""
        is_small = stat.S_ISREG(status.st_mode) and status.st_size <= _MAX_HASHED_BYTES
        if may_hash and is_small and not os.path.islink(path):
            with open(path, "rb") as file:
                return files.blob_id(file.read())
        return files.stat_stamp(status)
    except OSError as error:
        return f"error {error.errno}" if os.path.lexists(path) else ""


def _is_ignored(folder: str) -> bool:
    with contextlib.suppress(git.GitMissing):
        return git.ask(folder, "check-ignore", "--quiet", ".") is not None
    return False


def separate_trees(project: Project) -> list[str]:
    """The root, and each sub-project that a listing of the root misses: siblings and submodules."""
    trees: list[str] = []
    for folder in project.boundaries:
        top = git.toplevel(folder)
        if not any(files.is_within(folder, tree) and git.toplevel(tree) == top for tree in trees):
            trees.append(folder)
    return trees
