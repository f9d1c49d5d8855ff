"""Putting one file's entries into the cache, or taking them out."""

import json
import sqlite3

from ..context import sources
from ..context.entry import Parsed, Record, prose_of
from ..context.sources import Source
from ..repo import files
from ..repo.project import Project
from .excerpt import lead
from .freshness import Stored
from .identity import SHORT_ID_LENGTH, assign_ids
from .links import resolve_links
from .tokens import BulkTokeniser

# The coarsest clock of a common file system. A file younger than this may change again unseen.
_SETTLE_SECONDS = 2.0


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
        if content.changed_at > self._listed_at - _SETTLE_SECONDS:
            stamp = digest  # The listing's stamp may describe an earlier state of the file.
        if before and before.digest == digest:
            self._db.execute("UPDATE sources SET stamp = ? WHERE source = ?", (stamp, before.row))
            return before._replace(stamp=stamp)
        self.files_parsed += 1
        try:
            parsed = sources.parse(source.reader, files.decode(content.data), source.path)
        except files.Unreadable as error:
            parsed = _skipped(error)
        return self._store(source, stamp, digest, before, parsed)

    def _store(
        self, source: Source, stamp: str, digest: str, before: Stored | None, parsed: Parsed | None
    ) -> Stored:
        if before:
            self.remove(source, before)
        # A file that only might be a record, and cannot be read, must not switch notes off.
        unproven = source.reader in (sources.MAYBE_ADR, sources.MAYBE_TOPIC)
        declined = parsed is None or (unproven and not parsed.records)
        parsed = parsed or Parsed("", [])
        row = self._insert(
            "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*source, stamp, digest, parsed.title, declined),
        )
        self._db.executemany(
            "INSERT INTO problems VALUES (?, ?, ?)", [(row, *fault) for fault in parsed.problems]
        )
        for record in parsed.records:
            self._add_entry(row, source, record)
        return Stored(row, stamp, digest, declined)

    def _add_entry(self, source_row: int, source: Source, record: Record) -> None:
        ref = f"{source.path}#{record.anchor}"
        prose = prose_of(record.text, record.metadata_lines)
        entry = self._insert(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                source_row,
                record.uuid or ref,
                record.uuid[:SHORT_ID_LENGTH] or ref,
                record.uuid or None,
                ref,
                record.alias or None,
                record.title,
                "\n".join(record.types),
                record.status,
                record.evidence,
                source.member,
                source.topic,
                source.path,
                record.line,
                record.end_line,
                lead(prose),
            ),
        )
        offsets = " ".join(map(str, record.metadata_lines))
        self._db.execute(
            "INSERT INTO texts VALUES (?, ?, ?, ?)",
            (entry, offsets, json.dumps(record.facts), record.text),
        )
        if record.references:
            self._db.executemany(
                "INSERT INTO refs VALUES (?, ?, ?, ?, ?, ?)",
                [(entry, *reference) for reference in record.references],
            )
        terms = self._tokeniser.terms
        own_name = source.topic.rpartition("/")[2] if source.reader != sources.ADR else ""
        topic = dict.fromkeys(terms(f"{record.heading_trail} {own_name}").split())
        self._db.execute(
            "INSERT INTO postings (rowid, title, topic, prose) VALUES (?, ?, ?, ?)",
            (entry, terms(record.title), " ".join(topic), terms(prose)),
        )

    def _insert(self, statement: str, values: tuple[object, ...]) -> int:
        return self._db.execute(statement, values).lastrowid or 0

    def remove(self, source: Source, stored: Stored) -> None:
        entries = self._db.execute(
            "SELECT entry FROM entries WHERE path = ? AND source = ?", (source.path, stored.row)
        ).fetchall()
        self._db.executemany("DELETE FROM postings WHERE rowid = ?", entries)
        for table in ("texts", "refs", "entries"):
            self._db.executemany(f"DELETE FROM {table} WHERE entry = ?", entries)
        for table in ("problems", "sources"):
            self._db.execute(f"DELETE FROM {table} WHERE source = ?", (stored.row,))

    def finish(self) -> None:
        """Redo what depends on more than one file."""
        self._db.executemany(
            "INSERT OR IGNORE INTO words VALUES (?, ?)", sorted(self._tokeniser.vocabulary.items())
        )
        assign_ids(self._db)
        resolve_links(self._db, self._project.members)


def _skipped(error: files.Unreadable) -> Parsed:
    return Parsed("", [], [(0, f"skipped: {error}")])
