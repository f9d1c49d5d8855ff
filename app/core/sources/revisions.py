"""The files that a commit changed, and their entries before and after it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..model.entry import Record
from ..system import files, git
from ..system.git import objects
from . import readers

MAX_FILES = 20
"""A commit that changes more is bulk: it does not show what belongs to what."""

_RAW = ("--stdin", "-r", "--root", "--raw", "-z", "--no-abbrev", "--no-renames")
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


Sides = list[list[FileChange]]
"""A commit's changes against each of its parents."""


def is_absent(blob: str) -> bool:
    """Git gives the missing side of a change an id of zeros."""
    return not blob.strip("0")


def diff_commits(top: str, commits: Iterable[str], *options: str) -> dict[str, Sides]:
    """The files that each commit changed; a merge's only with `-c`. Raises GitError."""
    asked = "".join(f"{one}\n" for one in commits).encode()
    return _parse_raw(git.run(top, "diff-tree", *_RAW, *options, stdin=asked))


def changes_in(listing: str) -> list[FileChange]:
    """Reads what `git log --raw -z` printed for one commit."""
    return next(iter(_parse_raw(f"commit\0{listing}")["commit"]), [])


def _parse_raw(listing: str) -> dict[str, Sides]:
    found: dict[str, Sides] = {}
    sides: Sides = []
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


def read_revision(top: str, changes: Sequence[tuple[FileChange, str]]) -> Revision:
    """Each change comes with its file's reader. Raises GitError."""
    blobs = objects.BlobReader(top, files.MAX_FILE_BYTES)
    blobs.expect(blob for (_, *ends), _ in changes for blob in ends if not is_absent(blob))
    found = Revision([], [])
    for (path, *ends), reader in changes:
        old, new = (None if is_absent(blob) else blobs.read(blob) for blob in ends)
        found.before.extend(records_in(old, path, reader))
        found.after.extend((path, one) for one in records_in(new, path, reader))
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
