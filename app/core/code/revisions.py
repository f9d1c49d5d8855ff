"""The files that a commit changed, and their entries before and after it."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..model.entry import Record
from ..repo import files
from ..sources import readers
from ..system import git

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
"""Makes `git log` and `git diff-tree` print what `changes_in` reads."""
MAX_FILES = 20
"""A commit that changes more is bulk: it does not show what belongs to what."""

_CHANGE = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)")


class Unavailable(Exception):
    """Git failed this time, as it does for what a partial clone lacks."""


class FileChange(NamedTuple):
    path: str
    old_blob: str
    new_blob: str


class Revision(NamedTuple):
    before: list[Record]
    after: list[tuple[str, Record]]
    """Each with its path."""


def changes_in(listing: str) -> list[FileChange]:
    return [FileChange(path, old, new) for old, new, path in _CHANGE.findall(listing)]


def read_revision(top: str, changes: Iterable[tuple[FileChange, str]]) -> Revision:
    """Each change comes with its file's reader. Raises Unavailable."""
    found = Revision([], [])
    for (path, old, new), reader in changes:
        found.before.extend(_records(top, old, path, reader))
        found.after.extend((path, record) for record in _records(top, new, path, reader))
    return found


def _records(top: str, blob: str, path: str, reader: str) -> Sequence[Record]:
    content = git.run(top, "cat-file", "blob", blob) if blob.strip("0") else ""
    if content is None:
        raise Unavailable
    if not 0 < len(content) <= files.MAX_FILE_BYTES:
        return ()
    try:
        parsed = readers.parse(reader, files.decode(os.fsencode(content)), path)
    except files.Unreadable:
        return ()
    return parsed.records if parsed else ()
