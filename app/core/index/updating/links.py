"""Turning references as written into links between entries."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...model.entry import (
    AMBIGUOUS,
    COMMENT,
    COMMIT,
    DANGLING,
    EXTERNAL,
    NO_SUCCESSOR,
    RESOLVED,
    WHOLE_FILE,
    Link,
    Reference,
)
from ...project.project import Member, normal_url
from ..lookup.adr_names import RecordNames
from .reverts import mark_reverted
from .successions import ResolvedReference, settle_successions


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
            " WHERE (uuid = ?1 OR ref = ?1 OR path = ?1) AND +kind != ?2"
            " ORDER BY path, line",
            (target, COMMENT),
        )
        return [_Candidate(*row) for row in rows]

    canonicals = {one.name * bool(at): normal_url(one.canonical) for at, one in enumerate(members)}
    rows = db.execute(
        "SELECT id, member, path, refs.kind, written, target, url, backwards, may_be_unindexed,"
        " refs.status FROM refs CROSS JOIN entries USING (entry) WHERE entries.kind != ?"
        " ORDER BY path, line, refs.rowid",
        (COMMIT,),
    ).fetchall()
    names, resolved = RecordNames(db), list[ResolvedReference]()
    for holder, member, path, *values in rows:
        ref = Reference(*values)
        found = candidates(ref.target)
        meant = names.meant(ref, path) if not found and path in names.by_path else []
        link = _link(holder, member, ref, found, canonicals)
        if meant:
            other, state = (meant[0].id, RESOLVED) if len(meant) == 1 else ("", AMBIGUOUS)
            source, target = (other, holder) if ref.backwards else (holder, other)
            link = Link(source, target, ref.kind, state, "" if other else ref.written)
        resolved.append(ResolvedReference(path, ref, link, meant))
    db.execute("DELETE FROM links")
    db.execute("UPDATE entries SET status = own_status, overruled = 0 WHERE overruled")
    every = dict.fromkeys([*settle_successions(db, resolved), *mark_reverted(db)])
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", every)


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
