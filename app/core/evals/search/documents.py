"""Every entry of a project at once, for making questions and other indexes from."""

import sqlite3
from typing import NamedTuple

from ...errors import BadInput
from ...index.catalog import stored_prose
from ...workspace import Workspace


class Document(NamedTuple):
    id: str
    short_id: str
    title: str
    types: str
    """One a line."""
    member: str
    topic: str
    topic_title: str
    path: str
    line: int
    reader: str
    text: str
    prose: str


def documents_of(workspace: Workspace) -> list[Document]:
    """In the order of their files."""
    if documents := workspace.read(_read):
        return documents
    raise BadInput(
        f"{workspace.project.root} has no entries; run this in a repository with Keep the Why "
        "topics, decision records or Markdown notes"
    )


def _read(db: sqlite3.Connection) -> list[Document]:
    rows = db.execute(
        "SELECT id, short_id, e.title, types, e.member, e.topic, s.title, e.path, line, reader,"
        " text, metadata_lines FROM entries e JOIN sources s USING (source)"
        " JOIN texts USING (entry) ORDER BY e.path, line"
    )
    return [Document._make((*row, stored_prose(row[-1], offsets))) for *row, offsets in rows]
