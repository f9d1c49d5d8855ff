"""Which commits are reverted, and by which."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...model.entry import COMMIT, REVERTED, SEE, SUPERSEDED_BY, Link
from ..lookup.identity import LAST_CHARACTER

_MAX_CHAIN = 50


class _Claim(NamedTuple):
    revert: str
    time: int
    prefix: str
    """Of the hash that it gives, if any."""
    alias: str
    """Of the title that it quotes, if any."""
    target: str


def mark_reverted(db: sqlite3.Connection) -> list[Link]:
    """Sets their status. A revert that was itself reverted only refers to its target."""
    rows = db.execute(
        "SELECT id, time, target, written FROM refs CROSS JOIN entries USING (entry)"
        " WHERE entries.kind = ? ORDER BY time, id",
        (COMMIT,),
    ).fetchall()
    claims = [_Claim._make((*row, target)) for row in rows if (target := _target(db, *row))]
    pairs = dict.fromkeys([*((one.revert, one.target) for one in claims), *_repeated(claims)])
    undone = reverted(pairs)
    db.executemany(
        "UPDATE entries SET status = ?, overruled = 1 WHERE uuid = ?",
        [(REVERTED, commit) for commit in undone],
    )
    return [
        Link(revert, target, SEE) if revert in undone else Link(target, revert, SUPERSEDED_BY)
        for revert, target in pairs
    ]


def reverted(pairs: Collection[tuple[str, str]]) -> set[str]:
    """Of pairs of a revert and its target: the targets of those reverts that still hold."""
    undone: set[str] = set()
    for _ in range(_MAX_CHAIN):
        before, undone = undone, {target for revert, target in pairs if revert not in undone}
        if before == undone:
            break
    return undone


def _repeated(claims: Sequence[_Claim]) -> Iterator[tuple[str, str]]:
    """The merge of a revert repeats its claim, by title. What undoes the revert undoes both."""
    made: defaultdict[str, list[_Claim]] = defaultdict(list)
    by_title: defaultdict[str, list[_Claim]] = defaultdict(list)
    for one in claims:
        made[one.revert].append(one)
        if not one.prefix:
            by_title[one.target].append(one)
            by_title[one.alias].append(one)
    for undoing in claims:
        for undone in made[undoing.target]:
            for merge in by_title[undone.target] + by_title[undone.alias]:
                if undone.time <= merge.time < undoing.time:
                    yield undoing.revert, merge.revert


def _target(db: sqlite3.Connection, revert: str, time: int, prefix: str, alias: str) -> str:
    """By its hash, or else the last commit before the revert that has the quoted title."""
    by_hash = "SELECT id FROM entries WHERE uuid >= ?1 AND uuid < ?1 || ?2 AND +kind = ?3"
    found = db.execute(by_hash, (prefix, LAST_CHARACTER, COMMIT)).fetchall() if prefix else []
    if not found and alias:
        found = db.execute(
            "SELECT id FROM entries WHERE alias = ? AND +time <= ? ORDER BY +time DESC, id LIMIT 1",
            (alias, time),
        ).fetchall()
    return str(found[0][0]) if len(found) == 1 and found[0][0] != revert else ""
