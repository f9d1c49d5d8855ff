"""Fetching many rows from the cache at once."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any


def columns(
    db: sqlite3.Connection, names: Sequence[str], query: str, values: Sequence[object] = ()
) -> list[list[Any]]:
    """A query's result by column, fetched in one step.

    Python's sqlite3 gives up the interpreter lock for every row, and then waits behind a painting
    UI thread to get it back. The LIMIT keeps SQLite from merging the two queries.
    """
    arrays = ", ".join(f"json_group_array({name})" for name in names)
    row = db.execute(f"SELECT {arrays} FROM ({query} LIMIT -1)", values).fetchone()
    return [json.loads(array) for array in row]
