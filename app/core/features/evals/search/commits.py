"""Finding the commits that added exactly one entry."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ....index.lookup.catalog import EntryText
from ....model.entry import Record
from ....project import layout
from ....sources.revisions import MAX_FILES, FileChange, changes_in, read_revision
from ....system import files, git
from ....system.git import history

_MAX_COMMITS = 1_000


class AddedEntry(NamedTuple):
    """An entry, with the commit that added it."""

    commit: str
    subject: str
    entry: EntryText


def additions(root: str, documents: Sequence[EntryText]) -> Iterator[AddedEntry]:
    """Newest first, and only those whose entry still exists. Raises GitError."""
    if (top := git.toplevel(root)) is None or git.head(top) is None:
        return
    readers = {posixpath.dirname(one.path): one.reader for one in documents}
    by_id = {one.id: one for one in documents}
    by_title: dict[str, list[EntryText]] = {}
    for one in documents:
        by_title.setdefault(one.title, []).append(one)
    for commit in history.log(
        top,
        paths=[":(icase)*.md"],
        literal=False,
        no_merges=True,
        max_count=_MAX_COMMITS,
        raw=True,
        no_abbrev=True,
        no_renames=True,
    ):
        changes = [
            one._replace(path=files.relative(os.path.join(top, one.path), root))
            for one in changes_in(commit.changes)
        ]
        if added := _only_new(top, changes, readers):
            found = [by_id[added.uuid]] if added.uuid in by_id else by_title.get(added.title)
            if found and len(found) == 1:
                yield AddedEntry(commit.commit, commit.subject, found[0])


def _only_new(top: str, changes: list[FileChange], readers: Mapping[str, str]) -> Record | None:
    """An entry that moved, or got a new title or its first Id, is not new."""
    nearby = [(one, r) for one in changes if (r := readers.get(posixpath.dirname(one.path)))]
    if len(nearby) > MAX_FILES:
        return None
    records = [
        (one, reader)
        for one, reader in nearby
        if reader == layout.NOTES or not layout.is_left_out_of_adrs(one.path)
    ]
    before, after = read_revision(top, records)
    known = {name for one in before for name in (one.uuid, one.title) if name}
    new = [one for _, one in after if known.isdisjoint((one.uuid, one.title))]
    return new[0] if len(new) == 1 and len(after) == len(before) + 1 else None
