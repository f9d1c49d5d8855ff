"""The lookups that `ktw why` needs: comments by file, notes by name, and commits by path."""

import json
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from ...model.entry import COMMENT, COMMIT, NOTE, SUPERSEDED_BY
from ...system.tokens import stems, words


class PlacedComment(NamedTuple):
    """A comment's own lines, and those of the code that it describes."""

    id: str
    line: int
    end_line: int
    first: int
    last: int
    words: int


class NoteText(NamedTuple):
    """A section of a document."""

    ref: str
    path: str
    text: str


class CommitFacts(NamedTuple):
    """Details of a commit that its `Hit` lacks."""

    is_reason: bool
    files: list[str]
    reverts: list[str]
    reverted_by: list[str]
    words: int
    """Of its message, without the subject and trailers."""


def comments_in(db: sqlite3.Connection, path: str) -> list[PlacedComment]:
    rows = db.execute(
        "SELECT id, line, end_line, covers_first, covers_last, words FROM entries"
        " WHERE path = ? AND +kind = ? ORDER BY line",
        (path, COMMENT),
    )
    return [PlacedComment(*row) for row in rows]


def notes_with(db: sqlite3.Connection, names: Collection[str], limit: int | None) -> list[NoteText]:
    """The notes that have one of the names as a phrase, best first."""
    phrases = {f'"{" ".join(terms)}"' for name in names if (terms := stems(words(name)))}
    if not phrases:
        return []
    rows = db.execute(
        "SELECT ref, path, text FROM (SELECT entry, ref, path, bm25(postings, 4, 0, 1, 1) AS score"
        " FROM postings CROSS JOIN entries ON entry = postings.rowid"
        " WHERE postings MATCH ? AND kind = ? ORDER BY score, ref LIMIT ?)"
        " CROSS JOIN texts USING (entry) ORDER BY score, ref",
        (f"{{title prose}}: ({' OR '.join(sorted(phrases))})", NOTE, limit or -1),
    )
    return [NoteText(*row) for row in rows]


def commit_facts(db: sqlite3.Connection, commits: Collection[str]) -> dict[str, CommitFacts]:
    def linked(wanted: str, given: str, commit: str) -> list[str]:
        sql = f"SELECT {wanted} FROM links WHERE {given} = ? AND kind = ?"
        return [one for (one,) in db.execute(sql, (commit, SUPERSEDED_BY))]

    rows = db.execute(
        "SELECT id, is_reason, files, words FROM entries CROSS JOIN texts USING (entry)"
        " WHERE uuid IN (SELECT value FROM json_each(?)) AND +kind = ?",
        (json.dumps(list(commits)), COMMIT),
    ).fetchall()
    return {
        commit: CommitFacts(
            bool(is_reason),
            changed.split("\n") if changed else [],
            linked("source", "target", commit),
            linked("target", "source", commit),
            words,
        )
        for commit, is_reason, changed, words in rows
    }


def messages(db: sqlite3.Connection, commits: Collection[str]) -> dict[str, str]:
    rows = db.execute(
        "SELECT id, title || char(10) || text FROM entries CROSS JOIN texts USING (entry)"
        " WHERE uuid IN (SELECT value FROM json_each(?)) AND +kind = ?",
        (json.dumps(list(commits)), COMMIT),
    )
    return dict(rows)


def commits_at(
    db: sqlite3.Connection, prefix: str, *, reverted: bool = False
) -> dict[str, list[str]]:
    """The commits that changed a path with this prefix, newest first, with all of their files.

    A prefix that ends in a newline is a whole path.
    """
    rows = db.execute(
        "SELECT id, files FROM entries CROSS JOIN texts USING (entry)"
        f" WHERE kind = ? AND is_reason = 1 {'AND overruled' * reverted}"
        " AND instr(char(10) || files || char(10), char(10) || ?) ORDER BY time DESC, entry",
        (COMMIT, prefix),
    )
    return {commit: changed.split("\n") for commit, changed in rows}
