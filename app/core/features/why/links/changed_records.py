"""Which records a commit changed together with code."""

from typing import NamedTuple

from ....model.entry import Record, prose_of
from ....project.project import MARKDOWN_SUFFIXES
from ....sources.readers import record_reader
from ....sources.revisions import MAX_FILES, FileChange, diff_commits, read_revision
from ..history.repository import Repository
from ..reasons import EntryName
from .linker import Linker

MAX_ENTRIES = 3
"""A commit that changes more entries is a bulk change, and links none of them."""


class EntryCommit(NamedTuple):
    """The entries that a small commit changed, and its other files."""

    entries: list[EntryName]
    other_files: list[str]


def edit_of(linker: Linker, repository: Repository, commit: str) -> EntryCommit:
    """Empty for a bulk commit, a merge, and a shallow clone's oldest commit. Raises GitError."""

    def ask() -> list[FileChange]:
        sides = diff_commits(repository.top, [commit]).get(commit, [])
        return sides[0] if sides and len(sides[0]) <= MAX_FILES else []

    rows = [] if commit in repository.shallow_edge else linker.cache.memo(f"files {commit}", ask)
    records, others = [], []
    for own_path, *blobs in rows:
        if reader := _reader_of(linker, path := repository.from_root(own_path)):
            records.append((FileChange(path, *blobs), reader))
        else:
            others.append(path)
    if not records:
        return EntryCommit([], [])
    key = ascii(("entries", records))
    entries = linker.cache.memo(key, lambda: _edited(repository.top, records))
    return EntryCommit([EntryName(*one) for one in entries], others)


def _reader_of(linker: Linker, path: str) -> str:
    """Also for a file that has since been renamed. Empty if it has no records."""
    if not path.lower().endswith(MARKDOWN_SUFFIXES):
        return ""
    is_gone = path not in linker.tree.paths
    return linker.readers.get(path) or (record_reader(linker.tree.project, path) if is_gone else "")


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
