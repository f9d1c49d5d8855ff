"""Which records a commit changed together with code."""

import contextlib
from collections.abc import Iterable
from typing import NamedTuple

from ....model.entry import Record, prose_of
from ....sources.revisions import MAX_FILES, FileChange, Sides, diff_commits, read_revision
from ....system import git
from ..history.repository import Repository
from ..reasons import EntryName
from .linker import Linker

MAX_ENTRIES = 3
"""A commit that changes more entries is a bulk change, and links none of them."""


class EntryCommit(NamedTuple):
    """The entries that a small commit changed, and its other files."""

    entries: list[EntryName]
    other_files: list[str]


def read_ahead(linker: Linker, repository: Repository, commits: Iterable[str]) -> None:
    """Asks git once for what `edit_of` would ask for each commit. A failure is left to that."""
    keys = {f"files {one}": one for one in commits if one not in repository.shallow_edge}
    if unknown := keys.keys() - linker.cache.memos(keys).keys():
        with contextlib.suppress(git.GitError):
            found = diff_commits(repository.top, (keys[key] for key in unknown))
            for key in unknown:
                linker.cache.remember(key, _unless_bulk(found.get(keys[key], [])))


def _unless_bulk(sides: Sides) -> list[FileChange]:
    return sides[0] if sides and len(sides[0]) <= MAX_FILES else []


def edit_of(linker: Linker, repository: Repository, commit: str) -> EntryCommit:
    """Empty for a bulk commit, a merge, and a shallow clone's oldest commit. Raises GitError."""

    def ask() -> list[FileChange]:
        return _unless_bulk(diff_commits(repository.top, [commit]).get(commit, []))

    rows = [] if commit in repository.shallow_edge else linker.cache.memo(f"files {commit}", ask)
    records, others = [], []
    for own_path, *blobs in rows:
        if reader := linker.reader_of(path := repository.from_root(own_path)):
            records.append((FileChange(path, *blobs), reader))
        else:
            others.append(path)
    if not records:
        return EntryCommit([], [])
    key = ascii(("entries", records))
    entries = linker.cache.memo(key, lambda: _edited(repository.top, records))
    return EntryCommit([EntryName(*one) for one in entries], others)


def _edited(top: str, changed: list[tuple[FileChange, str]]) -> list[EntryName]:
    """An entry that was only moved, rewrapped or given an Id is not changed."""
    before, after = read_revision(top, changed)
    known = set(map(_substance, before))
    edited = [
        EntryName(record.uuid)
        if record.uuid
        else EntryName("#".join(filter(None, [path, record.anchor])), record.title)
        for path, record in after
        if _substance(record) not in known
    ]
    return edited if len(edited) <= MAX_ENTRIES else []


def _substance(record: Record) -> tuple[str, ...]:
    return record.title, record.status, *prose_of(record.text, record.metadata_lines).split()
