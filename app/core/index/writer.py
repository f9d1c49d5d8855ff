"""Putting one file's entries into the cache, or taking them out."""

import json
import sqlite3
from collections.abc import Sequence

from ..model.entry import Parsed, Record, prose_of
from ..repo import files
from ..repo.project import Project
from ..sources import layout, readers
from ..sources.layout import Source
from .freshness import Stored, is_settled
from .identity import SHORT_ID_LENGTH, assign_ids
from .links import resolve_links
from .tokens import BulkTokeniser

_OPENING_WORDS = 30


class Writer:
    def __init__(self, db: sqlite3.Connection, project: Project, listed_at: float) -> None:
        self.files_read = 0
        self.files_parsed = 0
        self._db = db
        self._project = project
        self._listed_at = listed_at
        self._tokeniser = BulkTokeniser()

    def update(self, source: Source, stamp: str, before: Stored | None) -> Stored:
        self.files_read += 1
        try:
            content = files.read(self._project.absolute(source.path), self._project.boundaries)
        except files.Unreadable as error:
            return self._store(source, str(error), str(error), before, _skipped(error))
        digest = files.blob_id(content.data)
        if not is_settled(content.changed_at, self._listed_at):
            stamp = digest
        if before and before.digest == digest:
            self._db.execute("UPDATE sources SET stamp = ? WHERE source = ?", (stamp, before.row))
            return before._replace(stamp=stamp)
        self.files_parsed += 1
        try:
            parsed = readers.parse(source.reader, files.decode(content.data), source.path)
        except files.Unreadable as error:
            parsed = _skipped(error)
        return self._store(source, stamp, digest, before, parsed)

    def add(self, source: Source, parsed: Parsed) -> None:
        """Entries that come from no file."""
        self._store(source, "", "", None, parsed)

    def _store(
        self, source: Source, stamp: str, digest: str, before: Stored | None, parsed: Parsed | None
    ) -> Stored:
        if before:
            self.remove(source, before)
        # A file that only might be a record, and cannot be read, must not switch notes off.
        unproven = source.reader in (layout.MAYBE_ADR, layout.MAYBE_TOPIC)
        declined = parsed is None or (unproven and not parsed.records)
        parsed = parsed or Parsed("", [])
        self._insert("sources", [(None, *source, stamp, digest, parsed.title, declined)])
        (row,) = self._db.execute("SELECT last_insert_rowid()").fetchone()
        self._insert("problems", [(row, *problem) for problem in parsed.problems])
        for table, values in parsed.rows:
            self._insert(table, [(row, *values)])
        self._add_entries(row, source, parsed.records)
        return Stored(row, stamp, digest, declined)

    def _add_entries(self, source_row: int, source: Source, records: Sequence[Record]) -> None:
        terms = self._tokeniser.terms
        file_name = source.topic.rpartition("/")[2] if source.reader != layout.ADR else ""
        (last,) = self._db.execute("SELECT coalesce(max(entry), 0) FROM entries").fetchone()
        entries, texts, refs, postings = [], [], [], []
        for entry, record in enumerate(records, start=last + 1):
            prose = prose_of(record.text, record.metadata_lines)
            topic = " ".join(dict.fromkeys(terms(f"{record.heading_trail} {file_name}").split()))
            offsets = " ".join(map(str, record.metadata_lines))
            entries.append((entry, source_row, *_columns(source, record)))
            texts.append((entry, offsets, json.dumps(record.facts), record.text))
            refs += [(entry, *reference) for reference in record.references]
            said = terms(prose)
            opening = " ".join(said.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])
            postings.append((entry, terms(record.title), topic, said, opening))
        self._insert("entries", entries)
        self._insert("texts", texts)
        self._insert("refs", refs)
        self._insert("postings (rowid, title, topic, prose, opening)", postings)

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._db.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def remove(self, source: Source, stored: Stored) -> None:
        entries = self._db.execute(
            "SELECT entry FROM entries WHERE path = ? AND source = ?", (source.path, stored.row)
        ).fetchall()
        self._db.executemany("DELETE FROM postings WHERE rowid = ?", entries)
        for table in ("texts", "refs", "entries"):
            self._db.executemany(f"DELETE FROM {table} WHERE entry = ?", entries)
        for table in ("problems", "handoffs", "reviews", "dead_ends", "sources"):
            self._db.execute(f"DELETE FROM {table} WHERE source = ?", (stored.row,))

    def finish(self) -> None:
        """Redo what depends on more than one file."""
        self._db.executemany(
            "INSERT OR IGNORE INTO words VALUES (?, ?)", sorted(self._tokeniser.vocabulary.items())
        )
        assign_ids(self._db)
        resolve_links(self._db, self._project.members)


def _columns(source: Source, record: Record) -> tuple[object, ...]:
    ref = source.path if record.anchor is None else f"{source.path}#{record.anchor}"
    topic = source.topic if record.topic is None else record.topic
    names = (record.uuid or ref, record.uuid[:SHORT_ID_LENGTH] or ref, False)
    return (
        *(*names, record.uuid or None, ref, record.alias or None),
        *(record.title, "\n".join(record.types), record.status, record.evidence),
        *(source.member, topic, source.path, record.line, record.end_line, False),
    )


def _skipped(error: files.Unreadable) -> Parsed:
    return Parsed("", [], [(0, f"skipped: {error}")])
