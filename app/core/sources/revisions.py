"""The files that a commit changed, and their entries before and after it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..model.entry import Record
from ..system import files
from ..system.git import objects
from . import readers

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
"""Makes `git log` and `git diff-tree` print what `changes_in` reads."""
MAX_FILES = 20
"""A commit that changes more is bulk: it does not show what belongs to what."""

_CHANGE = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)")
_SYMLINK = "120000"
_COMMIT_OR_CHANGE = re.compile(r"(:+)([^\0]+)\0([^\0]+)\0|(\w+)\0")


class FileChange(NamedTuple):
    """A file that a commit changed, with its blob ids before and after."""

    path: str
    old_blob: str
    new_blob: str


class Revision(NamedTuple):
    """The records in a commit's changed files, before and after it."""

    before: list[Record]
    after: list[tuple[str, Record]]
    """Each with its path."""


def changes_in(listing: str) -> list[FileChange]:
    return [FileChange(path, old, new) for old, new, path in _CHANGE.findall(listing)]


def changes_by_commit(listing: str) -> dict[str, list[list[FileChange]]]:
    """From `git diff-tree --stdin -c`: for each commit, its changes against each parent."""
    found: dict[str, list[list[FileChange]]] = {}
    sides: list[list[FileChange]] = []
    for colons, fields, path, commit in _COMMIT_OR_CHANGE.findall(listing):
        if commit:
            sides = found[commit] = []
            continue
        words, count = fields.split(), len(colons) + 1
        # A symlink's blob holds a path, and no records.
        ends = zip(words[:count], words[count:-1], strict=True)
        *olds, new = ("0" if mode == _SYMLINK else blob for mode, blob in ends)
        sides += [[] for _ in olds[len(sides) :]]
        for side, old in zip(sides, olds, strict=True):
            side.append(FileChange(path, old, new))
    return found


def read_revision(top: str, changes: Iterable[tuple[FileChange, str]]) -> Revision:
    """Each change comes with its file's reader. Raises GitError."""
    changes = list(changes)
    blobs = [blob for (_, *ends), _ in changes for blob in ends if blob.strip("0")]
    sizes = objects.sizes(top, blobs)
    if missing := [blob for blob in blobs if blob not in sizes]:
        raise objects.MissingObject(missing[0])
    readable = [(blob, size) for blob, size in sizes.items() if size <= files.MAX_FILE_BYTES]
    contents = dict(objects.contents(top, readable))
    found = Revision([], [])
    for (path, old, new), reader in changes:
        found.before.extend(records_in(contents.get(old), path, reader))
        found.after.extend((path, one) for one in records_in(contents.get(new), path, reader))
    return found


def records_in(content: bytes | None, path: str, reader: str) -> Sequence[Record]:
    """Of one version of a file. One that cannot be read has none."""
    if not content:
        return ()
    try:
        parsed = readers.parse(reader, files.decode(content), path)
    except files.Unreadable:
        return ()
    return parsed.records if parsed else ()
