"""The commits that added exactly one entry."""

import contextlib
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...context import sources
from ...context.entry import Record
from ...repo import files
from ...repo.git import READ_ONLY, toplevel
from ...repo.history import MAX_COMMITS
from .documents import Document

# After `history`, which keeps this import from raising where git is missing.
import git  # isort: skip
from git.exc import GitError, ODBError  # isort: skip

_MAX_FILES = 20
_COMMIT = re.compile(r"\x01(\w+) ([^\0]*)\0([^\x01]*)")
_CHANGE = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)")


class Addition(NamedTuple):
    commit: str
    subject: str
    entry: Document


def additions(root: str, documents: Sequence[Document]) -> Iterator[Addition]:
    """Newest first, and only those whose entry still exists. Without git there are none."""
    if (top := toplevel(root)) is None:
        return
    readers = {posixpath.dirname(one.path): one.reader for one in documents}
    by_id = {one.id: one for one in documents}
    by_title: dict[str, list[Document]] = {}
    for one in documents:
        by_title.setdefault(one.title, []).append(one)
    with contextlib.suppress(GitError, ODBError, OSError, ValueError), git.Repo(top) as repo:
        repo.git.update_environment(**READ_ONLY)
        log = repo.git.log(
            *("--no-merges", f"--max-count={MAX_COMMITS}", "--format=%x01%H %s", "--raw", "-z"),
            *("--no-abbrev", "--no-renames", "--no-show-signature", "--", ":(icase)*.md"),
        )
        for commit, subject, listing in _COMMIT.findall(log):
            changes = [
                (old, new, path, readers[posixpath.dirname(path)])
                for old, new, tracked in _CHANGE.findall(listing)
                if posixpath.dirname(path := files.relative(os.path.join(top, tracked), root))
                in readers
            ]
            if len(changes) > _MAX_FILES:
                continue
            before = [r for old, _, *file in changes for r in _records(repo, old, *file)]
            after = [r for _, new, *file in changes for r in _records(repo, new, *file)]
            if added := _only_new(before, after):
                found = [by_id[added.uuid]] if added.uuid in by_id else by_title.get(added.title)
                if found and len(found) == 1:
                    yield Addition(commit, subject, found[0])


def _records(repo: git.Repo, blob: str, path: str, reader: str) -> Sequence[Record]:
    is_guide = reader != sources.NOTES and sources.is_left_out_of_adrs(path)
    if is_guide or not blob.strip("0"):
        return ()
    if repo.git.get_object_header(blob)[2] > files.MAX_FILE_BYTES:
        return ()
    try:
        parsed = sources.parse(reader, files.decode(repo.git.get_object_data(blob)[3]), path)
    except files.Unreadable:
        return ()
    return parsed.records if parsed else ()


def _only_new(before: Sequence[Record], after: Sequence[Record]) -> Record | None:
    """An entry that moved, or got a new title or its first Id, is not new."""
    known = {name for one in before for name in (one.uuid, one.title) if name}
    new = [one for one in after if known.isdisjoint((one.uuid, one.title))]
    return new[0] if len(new) == 1 and len(after) == len(before) + 1 else None
