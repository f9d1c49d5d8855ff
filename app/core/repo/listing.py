"""Every Markdown file of a project, each with a stamp that changes when the file does."""

import os
import time

from ..model.entry import Problem
from ..system import git
from . import files
from .project import Project

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
# Listed only so that a decision record in one of these formats can be named as skipped.
_SUFFIXES = (*MARKDOWN_SUFFIXES, ".adoc", ".rst")
_PATHSPECS = [f":(icase)*{suffix}" for suffix in _SUFFIXES]
STORES = (".ktw/handoffs/", ".ktw/reviews/")
_SYMLINK_MODE = "120000"


class Listing:
    """One look at the working tree.

    A clean tracked file is stamped with its blob id from git, a dirty or untracked one with the id
    of its content, and one outside git with its size and times.
    """

    def __init__(self, project: Project) -> None:
        self.taken_at = time.time()
        self.problems: list[Problem] = []
        self.uses_git = True
        """False if any file has only its size and times to vouch for it."""
        self._project = project
        self._stamps: dict[str, str | None] = {}
        for folder in separate_trees(project):
            if not self._add_from_git(folder):
                self._add_from_walk(folder)
        self._add_ignored_contexts()
        for store in STORES:
            self._add_store(store)

    @property
    def paths(self) -> list[str]:
        return list(self._stamps)

    def stamp(self, path: str) -> str | None:
        """None for a file that is gone. Content is hashed only for the files asked about."""
        if self._stamps[path] is None:
            try:
                content = files.read(self._project.absolute(path), self._project.boundaries)
                self._stamps[path] = files.blob_id(content.data)
            except files.Missing:
                return None
            except files.Unreadable as error:
                self._stamps[path] = str(error)
        return self._stamps[path]

    def _add_from_git(self, folder: str) -> bool:
        top = git.toplevel(folder)
        options = ("-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
        try:
            output = top and git.run(folder, "ls-files", *options, "--", *_PATHSPECS)
        except git.GitMissing:
            return False
        if output is None or (not output and folder != top and _is_ignored(folder)):
            return False
        found: dict[str, str | None] = {}
        for record in output.split("\0")[:-1]:
            if record[0] == "?":
                found[record[2:]] = None
                continue
            fields, _, path = record.partition("\t")
            tag, mode, blob, _ = fields.split(" ")
            # Any tag but H means modified, unmerged, or a file that git was told not to check.
            vouched = tag == "H" and mode != _SYMLINK_MODE and path not in found
            found[path] = blob if vouched else None
        self._add(folder, found)
        return True

    def _add_from_walk(self, folder: str) -> None:
        self.uses_git = False
        self._add(folder, self._walk(folder, _SUFFIXES, obey_gitignore=True))

    def _walk(
        self, folder: str, suffixes: tuple[str, ...], *, obey_gitignore: bool
    ) -> dict[str, str | None]:
        from .walk import walk

        found, unreadable = walk(folder, suffixes, obey_gitignore=obey_gitignore)
        self.problems += [
            Problem(files.relative(path, self._project.root), 0, "skipped: unreadable folder")
            for path in unreadable
        ]
        return found

    def _add(self, folder: str, found: dict[str, str | None]) -> None:
        base = files.relative(folder, self._project.root)
        prefix = "" if base == "." else f"{base}/"
        for path, stamp in found.items():
            if path.lower().endswith(_SUFFIXES):
                self._stamps[prefix + path] = stamp

    def _add_ignored_contexts(self) -> None:
        """A context folder that config names is read even if git ignores all of it."""
        seen = {path.rpartition("/")[0] or "." for path in self._stamps}
        for member in self._project.members:
            if member.context and member.context not in seen:
                folder = self._project.absolute(member.context)
                if not self.uses_git or _is_ignored(folder):
                    self._add_from_walk(folder)

    def _add_store(self, store: str) -> None:
        """Not through git: these files count even if ignored, and thousands may be untracked."""
        folder = self._project.absolute(store)
        if not os.path.exists(folder):
            return
        if not files.is_within(os.path.realpath(folder), self._project.root):
            self.problems.append(Problem(store, 0, "skipped: a symlink that leaves the project"))
            return
        found = self._walk(folder, (".json",), obey_gitignore=False)
        self._stamps |= {store + path: stamp for path, stamp in found.items()}


def _is_ignored(folder: str) -> bool:
    return git.ask(folder, "check-ignore", "--quiet", ".") is not None


def separate_trees(project: Project) -> list[str]:
    """The root, and each member that a listing of the root misses: siblings and submodules."""
    trees: list[str] = []
    for folder in project.boundaries:
        top = git.toplevel(folder)
        if not any(files.is_within(folder, tree) and git.toplevel(tree) == top for tree in trees):
            trees.append(folder)
    return trees
