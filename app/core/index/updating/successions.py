"""What the links between decision records do to their status. None is retired on a guess."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from ...model.entry import (
    ACTIVE,
    AMBIGUOUS,
    DANGLING,
    NEEDS_REVIEW,
    RESOLVED,
    SUPERSEDED,
    SUPERSEDED_BY,
    Link,
    Problem,
    Reference,
)
from ..lookup.adr_names import NamedRecord, ambiguity
from ..storage import schema


class ResolvedReference(NamedTuple):
    """A reference, with the link that it became."""

    path: str
    ref: Reference
    link: Link
    candidates: Sequence[NamedRecord]
    """The records that its number or slug may mean."""


def settle_successions(db: sqlite3.Connection, found: Sequence[ResolvedReference]) -> list[Link]:
    """Sets the statuses that hang on links, stores the warnings, and returns the links to keep."""
    sure = {one.link[:2] for one in found if one.link[2:4] == (SUPERSEDED_BY, RESOLVED)}
    succeeded = {
        one.link.source for one in found if one.link.state != DANGLING and _is_forward(one)
    }
    links, problems = [], []
    claims: dict[tuple[str, str], str] = {}
    for path, ref, link, candidates in found:
        if link.state == AMBIGUOUS and link.kind == SUPERSEDED_BY:
            if any((link.source or one.id, link.target or one.id) in sure for one in candidates):
                continue
            said = ambiguity(ref.written, [one.path for one in candidates])
            result = "none is marked superseded" if ref.backwards else "no successor is linked"
            problems.append(Problem(path, 0, f"{said}, so {result}; link to the file"))
        elif ref.status and not ref.backwards and link.state == DANGLING:
            if link.source not in succeeded:
                sql = "UPDATE entries SET status = ?, overruled = 1 WHERE ref = ?"
                db.execute(sql, (ref.status, link.source))
                cause = f"its successor {ref.written} does not exist, so it stays {ref.status}"
                problems.append(Problem(path, 0, f"{cause}; correct the field or remove it"))
                continue
        elif ref.status and ref.backwards and link.state == RESOLVED and link.source != link.target:
            # A web address may be another repository's, with a file of the same name.
            is_whole = not ref.url and claims.get(link[:2]) != NEEDS_REVIEW
            claims[link[:2]] = ref.status if is_whole else NEEDS_REVIEW
        links.append(link)
    _overrule(db, claims)
    schema.set_meta(db, link_problems=json.dumps(list(dict.fromkeys(problems))))
    return links


def _is_forward(one: ResolvedReference) -> bool:
    return one.link.kind == SUPERSEDED_BY and not one.ref.backwards


def _overrule(db: sqlite3.Connection, claims: dict[tuple[str, str], str]) -> None:
    """An accepted record's word counts, whatever the older one's own file says."""
    db.executemany(
        "UPDATE entries SET status = ?3, overruled = 1 WHERE ref = ?1 AND own_status = ?4"
        " AND status != ?5 AND types = 'decision'"
        " AND EXISTS (SELECT 1 FROM entries WHERE ref = ?2 AND own_status IN (?4, ?5))",
        [(*ends, status, ACTIVE, SUPERSEDED) for ends, status in claims.items()],
    )
