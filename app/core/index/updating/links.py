"""Turning references as written into links between entries."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...model.entry import (
    ACTIVE,
    COMMENT,
    COMMIT,
    DANGLING,
    EXTERNAL,
    NO_SUCCESSOR,
    SUPERSEDED,
    SUPERSEDED_BY,
    WHOLE_FILE,
    Link,
    Reference,
)
from ...project.project import Member, normal_url
from .reverts import mark_reverted


class _Candidate(NamedTuple):
    """An entry that a reference may mean."""

    id: str
    member: str
    by_path_alone: bool


def resolve_links(db: sqlite3.Connection, members: Sequence[Member]) -> None:
    @cache
    def candidates(target: str) -> list[_Candidate]:
        if not target:
            return []
        rows = db.execute(
            "SELECT id, member, path = ?1 FROM entries"
            " WHERE (uuid = ?1 OR ref = ?1 OR alias = ?1 OR path = ?1) AND +kind != ?2"
            " ORDER BY path, line",
            (target, COMMENT),
        )
        return [_Candidate(*row) for row in rows]

    canonicals = {one.name * bool(at): normal_url(one.canonical) for at, one in enumerate(members)}
    rows = db.execute(
        "SELECT id, member, refs.kind, written, target, url, backwards, may_be_unindexed"
        " FROM refs CROSS JOIN entries USING (entry) WHERE entries.kind != ?"
        " ORDER BY path, line, refs.rowid",
        (COMMIT,),
    ).fetchall()
    links = [
        _link(row[0], row[1], Reference(*row[2:]), candidates(row[4]), canonicals) for row in rows
    ]
    db.execute("DELETE FROM links")
    db.execute(
        "UPDATE entries SET status = iif(kind = ?, '', ?), overruled = 0 WHERE overruled",
        (COMMIT, ACTIVE),
    )
    every = dict.fromkeys([*links, *mark_reverted(db)])
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", every)
    _overrule(db, [link for link, row in zip(links, rows, strict=True) if row[6]])


def _overrule(db: sqlite3.Connection, claims: Sequence[Link]) -> None:
    """Marks a record superseded if an accepted one says so, whatever its own file says."""
    db.executemany(
        "UPDATE entries SET status = ?2, overruled = 1 WHERE ref = ?3 AND status = ?1"
        " AND types = 'decision'"
        " AND EXISTS (SELECT 1 FROM entries WHERE ref = ?4 AND status IN (?1, ?2))",
        [
            (ACTIVE, SUPERSEDED, link.source, link.target)
            for link in claims
            if link.kind == SUPERSEDED_BY and link.source != link.target
        ],
    )


def _link(
    holder: str, member: str, ref: Reference, found: list[_Candidate], canonicals: dict[str, str]
) -> Link:
    url = normal_url(ref.url)
    is_foreign = bool(url) and url not in canonicals.values()
    if is_foreign:
        # A member that declares no canonical URL may still be the one meant.
        found = [candidate for candidate in found if not canonicals.get(candidate.member)]
    if found and not (found[0].by_path_alone and len(found) > 1):
        # Ids are only unique within a member: a local link means this one, a URL another.
        other = min(found, key=lambda candidate: (candidate.member == member) == bool(url)).id
        return Link(other, holder, ref.kind) if ref.backwards else Link(holder, other, ref.kind)
    if is_foreign and not found:
        state = EXTERNAL
    elif found or ref.may_be_unindexed:
        state = WHOLE_FILE
    else:
        state = DANGLING if ref.target else NO_SUCCESSOR
    source, target = ("", holder) if ref.backwards else (holder, "")
    return Link(source, target, ref.kind, state, ref.written)
