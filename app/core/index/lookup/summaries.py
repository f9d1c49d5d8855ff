"""Entries without their gist or successor, which is quick enough for all of them at once."""

import sqlite3
from typing import NamedTuple

from .catalog import BY_PLACE, stored_prose

MAX_COUNTED_WORDS = 50


class EntrySummary(NamedTuple):
    """What a list needs of an entry."""

    id: str
    short_id: str
    ref: str
    """Its `path#anchor`."""
    uuid: str
    title: str
    status: str
    topic: str
    path: str
    author: str
    date: str
    is_reason: bool
    words: int
    """Of its prose, up to MAX_COUNTED_WORDS."""


def summaries(db: sqlite3.Connection, kind: str) -> list[EntrySummary]:
    rows = db.execute(
        "SELECT id, short_id, ref, ifnull(uuid, ''), title, status, topic, path, author, date,"
        " is_reason, text, metadata_lines FROM entries JOIN texts USING (entry)"
        f" WHERE kind = ? ORDER BY {BY_PLACE}",
        (kind,),
    )
    return [
        EntrySummary._make(
            (*row, len(stored_prose(text, offsets).split(None, MAX_COUNTED_WORDS - 1)))
        )
        for *row, text, offsets in rows
    ]
