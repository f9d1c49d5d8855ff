"""Comparing the cache with the working tree, and bringing it up to date."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..model.entry import Problem
from ..repo import files
from ..repo.listing import Listing
from ..repo.project import Project
from ..sources import layout
from ..sources.layout import Source
from . import schema

if TYPE_CHECKING:
    from .writer import Writer

TRUST_WITHOUT_GIT_SECONDS = 600
# The coarsest clock of a common file system. A file younger than this may change again unseen.
_SETTLE_SECONDS = 2.0

Progress = Callable[[int, int], None]
"""Called with the number of files done and to do."""


class Stored(NamedTuple):
    row: int
    stamp: str
    digest: str
    declined: bool


class Synced(NamedTuple):
    files_read: int
    files_parsed: int
    uses_git: bool
    left_out: list[str]
    unsearched: int
    """Markdown that would be notes but for the records of a project with no config."""
    problems: list[Problem]
    """Those of the project and its listing; the cache holds those of each file."""


def is_settled(changed_at: float, listed_at: float) -> bool:
    """If not, the listing's stamp may describe an earlier state of the file."""
    return changed_at <= listed_at - _SETTLE_SECONDS


class _Comparison:
    def __init__(self, db: sqlite3.Connection, project: Project) -> None:
        self.project = project
        self.listing = Listing(project)
        self.selection = layout.select(project, self.listing.paths)
        self.stored = {
            Source._make(row[:4]): Stored._make(row[4:])
            for row in db.execute(
                "SELECT path, reader, member, topic, source, stamp, digest, declined FROM sources"
            )
        }
        meta = schema.get_meta(db)
        self.family = ascii(project.members)
        self.family_changed = meta.get("family") != self.family
        age = self.listing.taken_at - float(meta.get("verified_at", 0))
        self.expired = not self.listing.uses_git and not 0 <= age < TRUST_WITHOUT_GIT_SECONDS

    def records(self) -> dict[Source, str]:
        return self._stamped(self.selection.records)

    def notes(self, records: dict[Source, str]) -> dict[Source, str]:
        """Which files are notes depends on what the records turned out to be."""
        declined = [source.path for source in records if self.stored[source].declined]
        paths = [*self.selection.others, *declined]
        has_records = len(declined) < sum(one.reader not in layout.WORK_LOG for one in records)
        return self._stamped(layout.select_notes(self.project, paths, has_records=has_records))

    def _stamped(self, wanted: Sequence[Source]) -> dict[Source, str]:
        return {source: stamp for source in wanted if (stamp := self.listing.stamp(source.path))}

    def stale(self, wanted: dict[Source, str]) -> list[Source]:
        return [
            source
            for source, stamp in wanted.items()
            if self.expired or source not in self.stored or self.stored[source].stamp != stamp
        ]

    def is_fresh(self) -> bool:
        records = self.records()
        if self.family_changed or self.expired or self.stale(records):
            return False
        notes = self.notes(records)
        return not self.stale(notes) and len(records) + len(notes) == len(self.stored)

    def outcome(self, files_read: int = 0, files_parsed: int = 0) -> Synced:
        problems = [*self.project.problems, *self.listing.problems, *self.selection.problems]
        is_chosen = self.project.members[0].configured or self.project.config.notes is not None
        has_notes = any(source.reader == layout.NOTES for source in self.stored)
        unsearched = 0 if is_chosen or has_notes else len(self.selection.others)
        left_out = self.selection.left_out
        return Synced(
            files_read, files_parsed, self.listing.uses_git, left_out, unsearched, problems
        )


def sync(db: sqlite3.Connection, project: Project, progress: Progress | None = None) -> Synced:
    with schema.transaction(db):
        comparison = _Comparison(db, project)
    if comparison.is_fresh():
        return comparison.outcome()

    from .writer import Writer

    with schema.transaction(db, write=True):
        # Look again under the lock: another process may have seen a newer tree meanwhile.
        comparison = _Comparison(db, project)
        writer = Writer(db, project, comparison.listing.taken_at)
        records = comparison.records()
        _update(comparison, records, writer, progress)
        notes = comparison.notes(records)
        _update(comparison, notes, writer, progress)
        for source in comparison.stored.keys() - records.keys() - notes.keys():
            writer.remove(source, comparison.stored.pop(source))
        writer.finish()
        digests = sorted((source, stored.digest) for source, stored in comparison.stored.items())
        key = files.blob_id(ascii((comparison.family, digests)).encode())
        schema.set_meta(db, family=comparison.family, key=key, generation=os.urandom(8).hex())
        if comparison.expired:
            schema.set_meta(db, verified_at=str(comparison.listing.taken_at))
    return comparison.outcome(writer.files_read, writer.files_parsed)


def _update(
    comparison: _Comparison, wanted: dict[Source, str], writer: "Writer", progress: Progress | None
) -> None:
    stale = sorted(comparison.stale(wanted))
    for done, source in enumerate(stale):
        if progress:
            progress(done, len(stale))
        before = comparison.stored.get(source)
        comparison.stored[source] = writer.update(source, wanted[source], before)
