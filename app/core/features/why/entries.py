"""From the names that grounds were collected under to the entries, best first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...index.index import Index
from ...model.entry import HANDOFF, SUPERSEDED, Hit
from .reasons import COMMENT, WEIGHTS, EntryName, Ground, Reason


def reasons_from(index: Index, grounds: Mapping[EntryName, Sequence[Ground]]) -> list[Reason]:
    named = index.named((entry.name for entry in grounds), or_places=True)
    by_hit: dict[Hit, list[Ground]] = defaultdict(list)
    for (name, title), found in grounds.items():
        hits = [named[name]] if name in named else index.titled(title) if title else []
        if len(hits) == 1:
            by_hit[hits[0]] += found
    reasons = []
    for hit in sorted(by_hit, key=lambda hit: (hit.path, hit.line)):
        kinds = {ground.kind for ground in by_hit[hit]}
        if HANDOFF not in hit.types or COMMENT in kinds:
            score = float(sum(WEIGHTS[kind] for kind in kinds))
            reasons.append(Reason(hit._replace(score=score), _strongest_first(by_hit[hit])))
    return sorted(reasons, key=_rank)


def _strongest_first(grounds: Iterable[Ground]) -> tuple[Ground, ...]:
    return tuple(sorted(set(grounds), key=lambda one: (-WEIGHTS[one.kind], *one[1:])))


def _rank(reason: Reason) -> tuple[bool, float, int]:
    return reason.hit.status == SUPERSEDED, -reason.hit.score, -len(reason.grounds)
