"""Which entries a commit changed."""

from collections.abc import Mapping
from typing import NamedTuple

from ...model.entry import Record, prose_of
from ...project.listing import MARKDOWN_SUFFIXES
from ...sources.readers import record_reader
from ...sources.revisions import MAX_FILES, RAW, FileChange, changes_in, read_revision
from ...system import git
from .index import CodeIndex
from .reasons import EntryName
from .repository import Repository

MAX_ENTRIES = 3
"""A commit that changes more is bulk too."""


class EntryCommit(NamedTuple):
    """The entries that a small commit changed, and its other files."""

    entries: list[EntryName]
    other_files: list[str]


def edit_of(
    repository: Repository, commit: str, cache: CodeIndex, known: Mapping[str, str]
) -> EntryCommit:
    """Empty for a bulk commit, a merge, and the edge of a shallow clone. Raises GitError.

    `known` has the reader of each file of entries.
    """
    changed = [] if commit in repository.edge else _changed_files(repository, commit, cache)
    readers = _readers_of([one.path for one in changed], cache, known)
    records = [(one, readers[one.path]) for one in changed if one.path in readers]
    if not records:
        return EntryCommit([], [])
    entries = cache.memo(ascii(("entries", records)), lambda: _edited(repository.top, records))
    others = [one.path for one in changed if one.path not in readers]
    return EntryCommit([EntryName(*one) for one in entries], others)


def _changed_files(repository: Repository, commit: str, cache: CodeIndex) -> list[FileChange]:
    def ask() -> list[FileChange]:
        output = git.run(
            repository.top, "diff-tree", "-r", "--root", "--no-commit-id", *RAW, commit
        )
        return found if len(found := changes_in(output)) <= MAX_FILES else []

    rows = cache.memo(f"files {commit}", ask)
    return [FileChange(repository.from_root(path), *blobs) for path, *blobs in rows]


def _readers_of(paths: list[str], cache: CodeIndex, known: Mapping[str, str]) -> dict[str, str]:
    """Also of files that have since been renamed."""
    texts = [path for path in paths if path.lower().endswith(MARKDOWN_SUFFIXES)]
    gone = [path for path in texts if path not in cache.tree.stamps]
    found = {path: one for path in gone if (one := record_reader(cache.tree.project, path))}
    return found | {path: known[path] for path in texts if path in known}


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
