"""Storing and listing the marks of stale records, and listing revisit triggers."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...model.entry import ACTIVE, IN_QUESTION, RECORD, REVISIT_WHEN, Hit, StaleReason
from ...system import files
from ..storage import schema
from . import catalog
from .hits import hits_where

IN_FORCE = (ACTIVE, "")
"""A decision record that states no status applies."""


class LiveRecord(NamedTuple):
    """A record that is in force, or in question."""

    id: str
    ref: str
    """Its `path#anchor`."""
    path: str
    digest: str
    """Of its file."""
    is_in_force: bool


class Staleness(NamedTuple):
    """The result of checking every record."""

    reasons: Mapping[str, Sequence[StaleReason]]
    """By id."""
    gaps: Sequence[str]
    """What could not be checked, each with its fix."""


def store(db: sqlite3.Connection, found: Staleness, state: str | None) -> None:
    rows = sorted((entry, json.dumps(reasons)) for entry, reasons in found.reasons.items())
    db.execute("DELETE FROM stale")
    db.executemany("INSERT INTO stale VALUES (?, ?)", rows)
    key = files.blob_id(ascii(rows).encode()) if rows else ""
    schema.set_meta(db, stale_key=key, stale_gaps=json.dumps(found.gaps))
    if state:
        schema.set_meta(db, stale_for=state)


def gaps(db: sqlite3.Connection) -> list[str]:
    return list(json.loads(schema.get_meta(db).get("stale_gaps", "[]")))


def files_in_force(db: sqlite3.Connection) -> list[str]:
    """Those with a record in force."""
    query = f"SELECT DISTINCT path FROM entries WHERE kind = ? AND status IN {IN_FORCE}"
    return schema.columns(db, ["path"], query, (RECORD,))[0]


def live_records(db: sqlite3.Connection, *, only_claims: bool = False) -> list[LiveRecord]:
    statuses = (*IN_FORCE, *IN_QUESTION)
    claims = f"entry IN (SELECT entry FROM texts WHERE {schema.CLAIMS}) AND +" * only_claims
    columns = schema.columns(
        db,
        ("id", "ref", "path", "digest", f"status IN {IN_FORCE}"),
        "SELECT id, ref, path, digest, status FROM entries JOIN units USING (unit)"
        f" WHERE {claims}kind = ? AND status IN ({', '.join('?' * len(statuses))})",
        (RECORD, *statuses),
    )
    return list(map(LiveRecord, *columns))


def stale_hits(db: sqlite3.Connection) -> list[Hit]:
    condition = "kind = ? AND status IN (?, ?) AND id IN (SELECT id FROM stale)"
    return list(hits_where(db, condition, (RECORD, *IN_FORCE)).values())


def with_triggers(db: sqlite3.Connection, hits: Sequence[Hit]) -> list[Hit]:
    """The gist of each is its Revisit when, if it has one."""
    facts = catalog.facts(db)

    def trigger(hit: Hit) -> str:
        values = [value for name, value in facts.get(hit.id, ()) if name == REVISIT_WHEN]
        return f"{REVISIT_WHEN}: {'; '.join(values)}" if values else hit.gist

    return [hit._replace(gist=trigger(hit)) for hit in hits]
