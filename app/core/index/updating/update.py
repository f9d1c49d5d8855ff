"""Bringing the cache up to date: reading the units that changed, and dropping those that went."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...model.entry import COMMIT, HANDOFF, RECORD, Problem
from ...project import layout
from ...project.listing import FileListing
from ...project.project import Member, Project
from ...sources.scan import scan_sources
from ...sources.source import SourceScan, Task
from ...sources.table import kind_of, source_of
from ...system import files, notices
from ...system.lock import SILENT_SECONDS, Lock
from ...system.tokens import BulkTokeniser
from ..storage import schema
from ..storage.cache import FILE
from . import stored_units, writer
from .freshness import Progress, Synced, is_expired, is_fresh, outcome
from .rows import Outcome, UnitBatch, read_batch

# With fewer files to read, starting other processes would take longer than they save.
_MANY_FILES = 300
_FILES_A_BATCH, _COMMITS_A_BATCH = 60, 500
_BYTES_A_BATCH = 300_000
_BATCHES_A_COMMIT, _COMMIT_SECONDS = 12, 0.5
_STALLED_SECONDS = 10.0
_POLL_SECONDS = 0.05


class UpdateCallbacks(NamedTuple):
    """How an update reports to its caller, and lets other threads read."""

    progress: Progress
    pause: Callable[[float], object]
    """Called between transactions, with a number of seconds for which others may read."""
    has_records: Callable[[], None]
    """Called once every record and handoff is in, if much else is still to come."""


def update(
    db: sqlite3.Connection, listing: FileListing, folder: str, callbacks: UpdateCallbacks
) -> Synced:
    """`folder` is the cache's, or empty in memory. Raises TimeoutError if its holder is stuck."""
    before = schema.get_meta(db)
    with _exclusive(folder, callbacks):
        meta = schema.get_meta(db)
        if folder and "generation" not in meta:
            from .seeding import seed

            seed(db, listing, folder)
            meta = schema.get_meta(db)
        elif meta != before:  # Another process may have seen a newer tree than our listing.
            listing = FileListing(listing.project, folder)
        if is_fresh(meta, listing):
            return outcome(meta, listing)
        return _Update(db, listing, meta, callbacks).run()


@contextlib.contextmanager
def _exclusive(folder: str, callbacks: UpdateCallbacks) -> Iterator[None]:
    """Waits for as long as the holder keeps writing, since that is quicker than starting over."""
    lock = Lock(os.path.join(folder, "index.lock"))
    started, has_waited, is_told = time.time(), False, False
    try:
        while folder and not lock.take():
            written = max(started, os.stat(os.path.join(folder, FILE)).st_mtime)
            if time.time() - written > _STALLED_SECONDS:
                raise TimeoutError("another ktw holds it and makes no progress")
            if not is_told and time.time() - started > SILENT_SECONDS:
                notices.tell("waiting for another ktw, which is indexing")
                is_told = True
            callbacks.progress(0, 0)
            callbacks.pause(_POLL_SECONDS)
            has_waited = True
        if has_waited:
            callbacks.progress(1, 1)
        yield
    finally:
        lock.release()


class _Update:
    """A small one is one transaction. A large one is many, so that it can be used and resumed."""

    def __init__(
        self,
        db: sqlite3.Connection,
        listing: FileListing,
        meta: dict[str, str],
        callbacks: UpdateCallbacks,
    ) -> None:
        self._db, self._listing, self._meta, self._callbacks = db, listing, meta, callbacks
        self._tokeniser = BulkTokeniser()
        self._files_read = self._files_parsed = 0
        # An update that was interrupted has not resolved its ids and links.
        was_finished = meta.get("is_finished") == "yes"
        self._is_changed = not was_finished or meta["family"] != ascii(_family(listing))
        self._is_expired = is_expired(meta, listing)
        self._unsettled: dict[str, str] = {}
        changed = None if self._is_expired else stored_units.changed_paths(db, listing)
        self._scan = SourceScan(listing, changed, meta.get("history", ""))
        self._wanted = scan_sources(self._scan)
        self._stored = stored_units.stored_units(db, self._scan.scope)

    def run(self) -> Synced:
        expired = self._is_expired
        tasks = [
            Task(unit, stamp, before.digest if before else "")
            for unit, stamp in self._wanted.items()
            if (before := self._stored.get(unit)) is None or before.stamp != stamp or expired
        ]
        gone = [stored.row for unit, stored in self._stored.items() if unit not in self._wanted]
        batches = list(in_batches(self._listing.project, tasks))
        work = sum(len(one) / _size(one[0].unit.reader) for one in batches) * _FILES_A_BATCH
        if work < _MANY_FILES:
            project, listed_at = self._listing.project, self._listing.taken_at
            found = [read_batch(project, one, listed_at, self._tokeniser) for one in batches]
        else:
            self._write(gone, [])
            gone, found = [], self._read_many(batches, len(tasks))
        self._write(gone, found, is_last=True, is_verified=expired or "key" not in self._meta)
        meta = schema.get_meta(self._db)
        return outcome(meta, self._listing, self._files_read, self._files_parsed)

    def _read_many(self, batches: Sequence[Sequence[Task]], total: int) -> list[Outcome]:
        """Returns those that are not written yet."""
        from .workers import read_in_parallel

        progress, pause, has_records = self._callbacks
        listing, unwritten = self._listing, list[Outcome]()
        firsts = sum(kind_of(one[0].unit.reader) in (RECORD, HANDOFF) for one in batches)
        is_nearly_all_records = len(batches) - firsts < _BATCHES_A_COMMIT < firsts
        if is_nearly_all_records:  # Their links are then resolved once, at the end.
            firsts = len(batches)
        progress(done := 0, total)
        due = time.monotonic() + _COMMIT_SECONDS
        outcomes = read_in_parallel(listing.project, batches, listing.taken_at, pause)
        with contextlib.closing(outcomes):
            for at, batch in enumerate(batches):
                if at == firsts or len(unwritten) >= _BATCHES_A_COMMIT or time.monotonic() > due:
                    self._write([], unwritten, resolves_links=at == firsts)
                    unwritten, due = [], time.monotonic() + _COMMIT_SECONDS
                    if at == firsts:
                        has_records()
                    pause(0.001)
                unwritten.append(next(outcomes))
                progress(done := done + len(batch), total)
        return unwritten

    def _write(
        self,
        gone: Sequence[int],
        found: Sequence[Outcome],
        *,
        resolves_links: bool = False,
        is_last: bool = False,
        is_verified: bool = False,
    ) -> None:
        db, project = self._db, self._listing.project
        with schema.transaction(db, write=True):
            stored_units.forget(db)
            writer.remove(db, gone, self._tokeniser)
            self._is_changed |= bool(gone)
            for one in found:
                if isinstance(one, str):
                    self._scan.problems.append(
                        Problem(".", 0, f"skipped: some commits or files, as {one}")
                    )
                    self._scan.is_whole = False
                else:
                    self._store(one)
            if self._is_changed and (resolves_links or is_last):
                writer.resolve_ids_and_links(db, _family(self._listing), project.root)
            if self._is_changed:
                writer.mark_changed(db)
            has_records = RECORD in json.loads(schema.get_meta(db)["units"])
            lists_notes = project.config.notes is not None or not has_records
            schema.set_meta(
                db,
                root_name=project.members[0].name,
                lists_notes="yes" * lists_notes,
                fingerprint="",
            )
            if is_last:
                self._finish()
            if is_verified:
                schema.set_meta(db, verified_at=str(self._listing.taken_at))

    def _store(self, batch: UnitBatch) -> None:
        replaced, restamped = [], []
        for unit, content, entries in batch.units:
            is_file = kind_of(unit.reader) != COMMIT
            self._files_read += is_file
            self._files_parsed += is_file and entries is not None
            self._is_changed |= entries is not None
            if content.stamp != self._wanted[unit]:
                self._unsettled[unit.key] = ""
            if (before := self._stored.get(unit)) and entries is None:
                restamped.append((content.stamp, before.row))
            elif before:
                replaced.append(before.row)
        writer.restamp(self._db, restamped)
        writer.remove(self._db, replaced, self._tokeniser)
        writer.add(self._db, batch)

    def _finish(self) -> None:
        db, scan, listing = self._db, self._scan, self._listing
        family, problems = ascii(_family(listing)), scan.problems
        if scan.scope is not None:
            earlier = (Problem(*one) for one in json.loads(self._meta["problems"]))
            problems += [
                one
                for one in earlier
                if one.path not in scan.scope and one.path != layout.TEAM_CONFIG
            ]
        if scan.is_whole:
            stored_units.remember(db, listing.settings, listing.stamps | self._unsettled)
        schema.set_meta(
            db,
            is_finished="yes",
            family=family,
            fingerprint=listing.fingerprint if scan.is_whole and not self._unsettled else "",
            history=scan.history,
            problems=json.dumps(list(dict.fromkeys(problems))),
        )
        if self._is_changed:
            total = db.execute("SELECT count(*), sum(checksum) FROM units").fetchone()
            schema.set_meta(db, key=files.blob_id(f"{family} {total}".encode()))


def _family(listing: FileListing) -> list[Member]:
    return [*listing.project.members, *listing.project.clones]


def _size(reader: str) -> int:
    return _COMMITS_A_BATCH if kind_of(reader) == COMMIT else _FILES_A_BATCH


def in_batches(project: Project, tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
    """Many are in memory at once, so large files make short ones."""
    for _, group in groupby(tasks, lambda task: source_of(task.unit.reader)):
        batch, total = list[Task](), 0
        for task in group:
            batch.append(task)
            with contextlib.suppress(OSError):  # A commit is no file.
                total += os.path.getsize(f"{project.root}/{task.unit.key}")
            if len(batch) >= _size(task.unit.reader) or total >= _BYTES_A_BATCH:
                yield batch
                batch, total = [], 0
        if batch:
            yield batch
