"""Which files of a repository's history hold records, and which commits changed them."""

import functools
import os
import posixpath
from collections.abc import Mapping, Sequence

from ...index.lookup.catalog import IndexedFile
from ...project import layout
from ...project.project import MARKDOWN_SUFFIXES, Project
from ...sources import readers
from ...sources.revisions import MAX_FILES, FileChange, Sides, diff_commits, is_absent
from ...system import files

_MAX_FOLDERS = 100
_MARKDOWN = tuple(f":(icase)*{suffix}" for suffix in MARKDOWN_SUFFIXES)
# A file that is a record today is read as one in every version.
_PROVEN = {layout.MAYBE_ADR: layout.ADR, layout.MAYBE_TOPIC: layout.TOPIC}


class RecordFiles:
    """Today's record files, others in their folders, and their old paths. Raises GitError."""

    def __init__(self, project: Project, top: str, indexed: Mapping[str, IndexedFile]) -> None:
        self._project, self._top, self._files = project, top, indexed
        self._folders = set(map(_folder, indexed))
        self.moved_from: dict[str, str] = {}
        """Old paths, each with its reader."""
        self._readers: dict[str, str] = {}
        self.from_root = functools.cache(self._from_root)

    @property
    def key(self) -> str:
        """A cache key that changes whenever other files would count as record files."""
        unproven = sorted(path for path, one in self._files.items() if one.reader in _PROVEN)
        named = [*self._project.config.adr, *self._project.config.adr_folders]
        return ascii([sorted(self._folders), unproven, self._project.members, named])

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
        found = diff_commits(self._top, commits, "-c", "--ignore-submodules", "--", *pathspecs)
        for side in (side for sides in found.values() for side in sides):
            side[:] = [one._replace(path=self.from_root(one.path)) for one in side]
        return found

    def _added(self, changes: Sequence[FileChange]) -> list[FileChange]:
        return [one for one in changes if is_absent(one.old_blob) and self.reader(one.path)]

    def follow_moves(self, changes: Sequence[FileChange]) -> None:
        """A file that was deleted when a record file was added may be its old version."""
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

    def _from_root(self, path: str) -> str:
        """Turns a path from git's top into one from the project's root."""
        if self._top == self._project.root:
            return path
        return files.relative(os.path.join(self._top, path), self._project.root)


def _folder(path: str) -> str:
    return posixpath.dirname(layout.record_place(path))
