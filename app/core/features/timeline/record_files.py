"""Which files of a repository's history hold records, and which commits changed them."""

import os
import posixpath
from collections.abc import Mapping, Sequence

from ...index.lookup.catalog import IndexedFile
from ...project import layout
from ...project.listing import MARKDOWN_SUFFIXES
from ...project.project import Project
from ...sources import readers
from ...sources.revisions import MAX_FILES, RAW, FileChange, changes_by_commit
from ...system import files, git

_MAX_FOLDERS = 100
_MARKDOWN = tuple(f":(icase)*{suffix}" for suffix in MARKDOWN_SUFFIXES)
# A file that is a record today is read as one in every version.
_PROVEN = {layout.MAYBE_ADR: layout.ADR, layout.MAYBE_TOPIC: layout.TOPIC}

Sides = list[list[FileChange]]
"""A commit's changes against each of its parents."""


class RecordFiles:
    """Today's, others in their folders, and those that they were moved from. Raises GitError."""

    def __init__(self, project: Project, top: str, indexed: Mapping[str, IndexedFile]) -> None:
        self._project, self._top, self._files = project, top, indexed
        self._folders = set(map(_folder, indexed))
        self.moved_from: dict[str, str] = {}
        """Paths, each with its reader."""
        self._readers: dict[str, str] = {}
        self._paths: dict[str, str] = {}

    @property
    def key(self) -> str:
        """Differs whenever other files would count."""
        unproven = sorted(path for path, one in self._files.items() if one.reader in _PROVEN)
        return ascii(
            [sorted(self._folders), unproven, self._project.members, [*self._project.config.adr]]
        )

    def changed_by(self, commits: list[str]) -> dict[str, Sides]:
        """Git compares only the folders of records, but all of a commit that adds a file there."""
        searched: set[str] = set()
        while True:
            scope = self._pathspecs()
            listed = self._diff(commits, scope)
            adding = [
                commit
                for commit, sides in listed.items()
                if commit not in searched and len(sides) == 1 and self._added(sides[0])
            ]
            searched.update(adding)
            followed = len(self.moved_from)
            for sides in self._diff(adding, _MARKDOWN).values():
                self.follow_moves(sides[0] if sides else ())
            if len(self.moved_from) == followed:
                break
        own = {
            commit: [[one for one in side if self.reader(one.path)] for side in sides]
            for commit, sides in listed.items()
        }
        return {commit: sides for commit, sides in own.items() if any(sides)}

    def _pathspecs(self) -> Sequence[str]:
        own = {*self._folders, *map(posixpath.dirname, self.moved_from)}
        folders = {files.relative(self._project.absolute(one), self._top) for one in own}
        is_wide = "." in folders or len(folders) > _MAX_FOLDERS
        return _MARKDOWN if is_wide else [f":(literal){one}" for one in folders]

    def _diff(self, commits: list[str], pathspecs: Sequence[str]) -> dict[str, Sides]:
        asked = "".join(f"{one}\n" for one in commits).encode()
        options = ("--stdin", "-r", "-c", "--root", "--ignore-submodules", *RAW)
        listing = git.run(self._top, "diff-tree", *options, "--", *pathspecs, stdin=asked)
        return {
            commit: [
                [one._replace(path=self.from_root(one.path)) for one in side] for side in sides
            ]
            for commit, sides in changes_by_commit(listing).items()
        }

    def _added(self, changes: Sequence[FileChange]) -> list[FileChange]:
        return [one for one in changes if is_absent(one.old_blob) and self.reader(one.path)]

    def follow_moves(self, changes: Sequence[FileChange]) -> None:
        """A file that went as a file of records came may be that file, under its old name."""
        if not (added := self._added(changes)):
            return
        gone = [one for one in changes if is_absent(one.new_blob) and not self.reader(one.path)]
        by_name = {posixpath.basename(one.path): one for one in added}
        by_blob = {one.new_blob: one for one in added}
        for one in gone:
            same = by_blob.get(one.old_blob) or by_name.get(posixpath.basename(one.path))
            if same or len(gone) <= MAX_FILES:
                reader = self.reader((same or added[0]).path)
                self.moved_from[one.path] = _PROVEN.get(reader, reader)

    def is_beside_records(self, path: str) -> bool:
        return _folder(path) in self._folders and path not in self.moved_from

    def reader(self, path: str) -> str:
        if path not in self._readers:
            if indexed := self._files.get(path):
                self._readers[path] = _PROVEN.get(indexed.reader, indexed.reader)
            elif _folder(path) in self._folders:
                self._readers[path] = readers.record_reader(self._project, path)
            else:
                self._readers[path] = ""
        return self._readers[path] or self.moved_from.get(path, "")

    def from_root(self, path: str) -> str:
        """From the project's root, of a path from git's."""
        if self._top == self._project.root:
            return path
        if path not in self._paths:
            whole = os.path.join(self._top, path)
            self._paths[path] = files.relative(whole, self._project.root)
        return self._paths[path]


def _folder(path: str) -> str:
    return posixpath.dirname(layout.record_place(path))


def is_absent(blob: str) -> bool:
    return not blob.strip("0")
