"""The entries and handoffs that a text names by id, whole or shortened."""

import re
import sqlite3

from .index import catalog, identity
from .model.entry import Hit
from .workspace import Workspace

ID = re.compile(r"(?<![\w-])[0-9a-f]{8}(?:-[0-9a-f]{1,12}){0,4}(?!\w)", re.I)
_MAX_IDS = 200


def mentioned(workspace: Workspace, text: str) -> dict[str, Hit]:
    """By the id as it is written. A commit's hash looks the same, but names nothing here."""
    written = list(dict.fromkeys(ID.findall(text)))[:_MAX_IDS]

    def read(db: sqlite3.Connection) -> dict[str, Hit]:
        named = {name: identity.entries_named(db, name) for name in written}
        rows = {name: found[0] for name, found in named.items() if len(found) == 1}
        hits = catalog.hits_by_row(db, rows.values())
        return {name: hits[row] for name, row in rows.items()}

    return workspace.read(read) if written else {}
