"""Putting units into the cache, and taking them out. The caller holds a transaction."""

import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ...model.entry import Parsed
from ...project import layout
from ...project.project import Member
from ...sources.source import Unit, UnitContent
from ...sources.table import kind_of
from ...system import files
from ...system.tokens import BulkTokeniser
from ..lookup.hits import stored_prose
from ..lookup.identity import assign_ids
from ..storage import schema
from .links import resolve_links
from .rows import Row, UnitBatch, as_batch, field_terms, posting

_POSTINGS = "rowid, title, topic, prose, opening"
_POSTINGS_TABLE = f"postings ({_POSTINGS})"


def add(db: sqlite3.Connection, batch: UnitBatch) -> None:
    """A unit's entries get rows that follow one another, which the ranking relies on."""
    unit, entry = db.execute(
        "SELECT (SELECT coalesce(max(unit), 0) FROM units),"
        " (SELECT coalesce(max(entry), 0) FROM entries)"
    ).fetchone()
    schema.set_meta(db, ids_up_to=str(min(entry, _ids_up_to(db))))
    last_unit = unit
    tables: defaultdict[str, list[Row]] = defaultdict(list)
    for described, (stamp, digest, parsed, read_as, left_out), entries in batch.units:
        if parsed is None or entries is None:
            continue
        unit += 1
        row: Row = (unit, *described, stamp, digest, read_as, left_out, parsed.title)
        row += (int(files.blob_id(ascii((described, digest)).encode())[:10], 16),)
        tables["units"].append(row)
        for table, values in [*(("problems", one) for one in parsed.problems), *parsed.rows]:
            tables[table].append((unit, *values))
        for columns, text, terms, refs, fields in entries:
            entry += 1
            tables["entries"].append((entry, unit, *columns))
            tables["texts"].append((entry, *text))
            if refs:
                tables["refs"].extend((entry, *ref) for ref in refs)
            if terms:
                tables[_POSTINGS_TABLE].append((entry, *terms))
            if fields:
                tables["field_postings (rowid, terms)"].append((entry, fields))
    for table, rows in tables.items():
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", sorted(batch.vocabulary.items()))
    _count(db, "unit > ?", [last_unit], 1)


def _count(db: sqlite3.Connection, units: str, values: Sequence[object], sign: int) -> None:
    """Adds these units to the totals, or takes them off. Counting all anew would be quadratic."""
    meta = schema.get_meta(db)
    entries, read = (Counter[str](json.loads(meta.get(one, "{}"))) for one in ("counts", "units"))
    sql = f"SELECT kind, sum(is_reason) FROM entries WHERE {units} GROUP BY +kind"
    for kind, count in db.execute(sql, values):
        entries[kind] += sign * count
    sql = f"SELECT read_as, count(*) FROM units WHERE {units} GROUP BY +read_as"
    for reader, count in db.execute(sql, values):
        if reader not in ("", layout.REVIEW, layout.RETRACTION):
            read[kind_of(reader)] += sign * count
    counts, by_kind = (json.dumps(+one, sort_keys=True) for one in (entries, read))
    schema.set_meta(db, counts=counts, units=by_kind)


def _ids_up_to(db: sqlite3.Connection) -> int:
    """The last row whose ids have been checked against the others."""
    return int(schema.get_meta(db).get("ids_up_to", 0))


def restamp(db: sqlite3.Connection, stamps: Iterable[tuple[str, int]]) -> None:
    db.executemany("UPDATE units SET stamp = ? WHERE unit = ?", stamps)


def remove(db: sqlite3.Connection, units: Sequence[int], tokeniser: BulkTokeniser) -> None:
    if not units:
        return
    chosen, values = "unit IN (SELECT value FROM json_each(?))", [json.dumps(list(units))]
    _count(db, chosen, values, -1)
    texts = db.execute(
        "SELECT entry, title, topic_terms, text, metadata_lines, facts FROM entries JOIN texts"
        f" USING (entry) WHERE {chosen} AND +is_reason ORDER BY entry",
        values,
    ).fetchall()
    db.executemany(
        f"INSERT INTO postings (postings, {_POSTINGS}) VALUES ('delete', ?, ?, ?, ?, ?)",
        (
            (entry, *posting(title, topic, stored_prose(text, at), tokeniser))
            for entry, title, topic, text, at, _ in texts
        ),
    )
    fields = ((row[0], field_terms(json.loads(row[-1]), tokeniser)) for row in texts)
    db.executemany(
        "INSERT INTO field_postings (field_postings, rowid, terms) VALUES ('delete', ?, ?)",
        (one for one in fields if one[1]),
    )
    for table in ("texts", "refs"):
        entries = f"SELECT entry FROM entries WHERE {chosen}"
        db.execute(f"DELETE FROM {table} WHERE entry IN ({entries})", values)
    for table in (
        "entries",
        "problems",
        "handoffs",
        "reviews",
        "retractions",
        "dead_ends",
        "units",
    ):
        db.execute(f"DELETE FROM {table} WHERE {chosen}", values)


def resolve_ids_and_links(
    db: sqlite3.Connection, members: Sequence[Member], root: str = ""
) -> None:
    assign_ids(db, _ids_up_to(db), root)
    (last,) = db.execute("SELECT coalesce(max(entry), 0) FROM entries").fetchone()
    schema.set_meta(db, ids_up_to=str(last))
    resolve_links(db, members)


def mark_changed(db: sqlite3.Connection) -> None:
    """Starts a new generation, so that readers drop the row numbers and counts that they hold."""
    generation = os.urandom(8).hex()
    schema.set_meta(db, generation=generation, key=generation, is_finished="")
    db.execute("INSERT OR IGNORE INTO meta VALUES ('counts', '{}'), ('units', '{}')")


def fill(db: sqlite3.Connection, groups: Iterable[tuple[str, Parsed]]) -> None:
    """With records that come from no project."""
    tokeniser = BulkTokeniser()
    with schema.transaction(db, write=True):
        for path, parsed in groups:
            content = UnitContent("", "", parsed, layout.TOPIC)
            add(db, as_batch([Unit(path, layout.TOPIC)], [content], tokeniser))
        resolve_ids_and_links(db, [])
        mark_changed(db)
        schema.set_meta(db, root_name="", lists_notes="")
