"""The changes to the records of one git repository, commit by commit. Raises GitError."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...index.lookup.catalog import IndexedFile
from ...project.project import MARKDOWN_SUFFIXES, Project
from ...sources.revisions import FileChange, Sides, is_absent, records_in
from ...system import files, git, memo
from ...system.git import history, objects
from ...system.git.folders import shallow_edge
from .changes import (
    RecordChange,
    RecordState,
    RecordVersion,
    compare,
    of_merge,
    version_of,
    without_prose,
)
from .events import EventOrigin
from .record_files import RecordFiles

_MEMO_SHAPE = f"2 {RecordState._fields}"


class RecordLog:
    """Reads the changes from git, and caches what each commit did."""

    def __init__(self, project: Project, top: str, indexed: Sequence[IndexedFile]) -> None:
        self._project, self._top = project, top
        self._files = {one.path: one for one in indexed}
        self.scope = RecordFiles(project, top, self._files)

    def read(self, cache_folder: str) -> tuple[list[tuple[EventOrigin, RecordChange]], int]:
        """The changes, oldest first, and how many commits this clone lacks the files of."""
        head = git.head(self._top)
        origins = self._origins(head) if head else []
        edge = shallow_edge(self._top)
        commits = [one.commit for one in origins if one.commit not in edge]
        name = files.blob_id(os.fsencode(self._top))[:12]
        known = self._by_commit(commits, os.path.join(cache_folder, f"timeline-{name}.json"))
        changes = [
            (origin, one)
            for origin in reversed(origins)
            if origin.commit not in edge
            for one in known.get(origin.commit, ())
        ]
        changes += [(EventOrigin(is_uncommitted=True), one) for one in self._uncommitted(head)]
        return changes, len(commits) - len(known)

    def _origins(self, head: str) -> list[EventOrigin]:
        return [
            EventOrigin(
                one.commit, one.author, one.date.isoformat() if one.date.timestamp() else ""
            )
            for one in history.log(self._top, head, date_order=True, no_abbrev=True)
        ]

    def _by_commit(self, commits: list[str], path: str) -> dict[str, list[RecordChange]]:
        """What a commit did is kept, for as long as the same files count as records."""
        key = f"{_MEMO_SHAPE} {self.scope.key}"
        recalled = memo.recall(path, key=key)
        self.scope.moved_from, stored = recalled if recalled else ({}, dict[str, Any]())
        known = {one: list(map(_restored, stored[one])) for one in commits if one in stored}
        if not (wanted := [one for one in commits if one not in known]):
            return known
        followed = len(self.scope.moved_from)
        changed = self.scope.changed_by(wanted)
        # The commits that were read earlier may have changed those files too.
        if stored and len(self.scope.moved_from) > followed:
            known, stored, wanted = {}, {}, commits
            changed = self.scope.changed_by(wanted)
        known |= {one: [] for one in wanted if one not in changed}
        known |= self._compared(changed)
        memo.remember(path, [self.scope.moved_from, stored | known], key=key)
        return known

    def _compared(self, changed: dict[str, Sides]) -> dict[str, list[RecordChange]]:
        """Each version of a file is parsed once, and dropped after the last commit that has it."""
        uses = Counter(place for sides in changed.values() for place in _blobs_in(sides))
        blobs = objects.BlobReader(self._top, files.MAX_FILE_BYTES)
        blobs.expect(blob for _, blob in uses)
        parsed: dict[tuple[str, str], list[RecordVersion]] = {}
        found = {}
        for commit, sides in changed.items():
            with contextlib.suppress(objects.MissingObject):
                only_adds = all(is_absent(old) for side in sides for _, old, _ in side)
                for place in _blobs_in(sides):
                    if place not in parsed:
                        parsed[place] = self._versions(place[0], blobs.read(place[1]))
                    # An import of thousands of records has nothing to compare their prose with.
                    if only_adds and uses[place] == 1:
                        parsed[place] = list(map(without_prose, parsed[place]))
                changes = [
                    compare(
                        [one for path, old, _ in side for one in parsed.get((path, old), ())],
                        [one for path, _, new in side for one in parsed.get((path, new), ())],
                    )
                    for side in sides
                ]
                found[commit] = of_merge(changes) if changes[1:] else changes[0]
            for place in _blobs_in(sides):
                uses[place] -= 1
                if not uses[place]:
                    parsed.pop(place, None)
        return found

    def _uncommitted(self, head: str | None) -> list[RecordChange]:
        """Without removals, since a file may only be left out, by config or a sparse checkout."""
        listing = git.run(self._top, "ls-tree", "-r", "-z", head) if head else ""
        rows = (row.partition("\t") for row in listing.split("\0"))
        committed = {
            self.scope.from_root(path): fields.split()[2]
            for fields, _, path in rows
            if path.lower().endswith(MARKDOWN_SUFFIXES)
        }
        dirty = [path for path, one in self._files.items() if one.digest != committed.get(path)]
        if not dirty:
            return []
        absent = "0"
        gone = [p for p in committed if not os.path.lexists(self._project.absolute(p))]
        self.scope.follow_moves(
            [FileChange(path, committed[path], absent) for path in gone]
            + [FileChange(p, committed.get(p, absent), self._files[p].digest) for p in dirty]
        )
        earlier = [
            path for path in (*dirty, *gone) if path in committed and self.scope.reader(path)
        ]
        blobs = objects.BlobReader(self._top, files.MAX_FILE_BYTES)
        blobs.expect(committed[path] for path in earlier)
        before, after = [], []
        for path in earlier:
            with contextlib.suppress(objects.MissingObject):
                before += self._versions(path, blobs.read(committed[path]))
        for path in dirty:
            with contextlib.suppress(files.Unreadable):
                content = files.read(self._project.absolute(path), self._project.boundaries)
                after += self._versions(path, content.data)
        return [one for one in compare(before, after) if one.after]

    def _versions(self, path: str, content: bytes | None) -> list[RecordVersion]:
        reader = self.scope.reader(path)
        return [version_of(one, reader, path) for one in records_in(content, path, reader)]


def _blobs_in(sides: Sides) -> Iterator[tuple[str, str]]:
    """Each version's path and blob."""
    for side in sides:
        for path, *blobs in side:
            yield from ((path, blob) for blob in blobs if not is_absent(blob))


def _restored(stored: list[list[object] | None]) -> RecordChange:
    return RecordChange._make(side and RecordState._make(side) for side in stored)
