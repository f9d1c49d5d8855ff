"""The order of reasons: strongest kind first, and a first page that no one kind can fill."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

from ...model import entry
from .reasons import (
    CHANGED,
    COMMENT,
    COMMIT,
    COVERS,
    MERGED,
    MOVED,
    REFORMATTED,
    SOURCE,
    SYMBOL,
    WEIGHTS,
    WROTE,
    Reason,
)

PAGE = 10
_GLANCE = 5
"""The commit that wrote some lines is among this many, unless closely linked records fill them."""
_MIN_LOOSE = 3
_NOTE_WEIGHT = 0.01


class Tier(IntEnum):
    """The kinds of reason, best first."""

    RECORD = 0
    LOOSE_RECORD = 1
    """It names no more than the file, or is superseded."""
    COMMENT = 2
    WRITER = 3
    MOVER = 4
    MERGE = 5
    EARLIER = 6
    NOTE = 7


_TURNS = (
    *(Tier.COMMENT, Tier.MERGE, Tier.NOTE, Tier.EARLIER, Tier.MOVER, Tier.WRITER, Tier.COMMENT),
    *(Tier.EARLIER, Tier.WRITER, Tier.NOTE),
)
"""Who gets the places on the first page that records and the first writer leave."""


def tier_of(reason: Reason) -> Tier:
    hit, kinds = reason.hit, {ground.kind for ground in reason.grounds}
    if hit.kind == entry.NOTE:
        return Tier.NOTE
    if hit.kind == entry.COMMENT:
        return Tier.COMMENT
    if hit.kind != entry.COMMIT:
        is_close = kinds & {COMMENT, SYMBOL, COMMIT, SOURCE} and hit.status != entry.SUPERSEDED
        return Tier.RECORD if is_close else Tier.LOOSE_RECORD
    if kinds & {WROTE, CHANGED}:
        return Tier.WRITER
    if kinds & {MOVED, REFORMATTED}:
        return Tier.MOVER
    return Tier.MERGE if MERGED in kinds else Tier.EARLIER


def ordered(
    reasons: Sequence[Reason], ranks: Mapping[str, int], *, targets: int, of_lines: bool
) -> list[Reason]:
    """Records come in their order already. `ranks` has that of the others, by id."""
    tiers: dict[Tier, list[Reason]] = {tier: [] for tier in Tier}
    for reason in reasons:
        tiers[tier_of(reason)].append(_rescored(reason))
    for tier in list(Tier)[Tier.COMMENT :]:
        tiers[tier].sort(key=lambda one: ranks.get(one.hit.id, 0))
    tiers[Tier.NOTE] = _each_document_first(tiers[Tier.NOTE])
    taken = _page(Counter({tier: len(found) for tier, found in tiers.items()}), targets)
    page = [one for tier in Tier for one in tiers[tier][: taken[tier]]]
    if of_lines and taken[Tier.WRITER]:
        page = _writer_in_sight(page, taken)
    return [*page, *(one for tier in Tier for one in tiers[tier][taken[tier] :])]


def _rescored(reason: Reason) -> Reason:
    hit = reason.hit
    if hit.kind == entry.NOTE:
        hit = hit._replace(score=hit.score * _NOTE_WEIGHT)
    elif hit.kind in (entry.COMMENT, entry.COMMIT):
        hit = hit._replace(score=min(WEIGHTS[reason.grounds[0].kind], WEIGHTS[COVERS]))
    return reason._replace(hit=hit)


def _each_document_first(notes: list[Reason]) -> list[Reason]:
    """A second section of one document waits for the first of every other."""
    seen: Counter[str] = Counter()
    turns = []
    for note in sorted(notes, key=lambda one: -one.hit.score):
        turns.append((seen[note.hit.path], note))
        seen[note.hit.path] += 1
    return [note for _, note in sorted(turns, key=lambda pair: pair[0])]


def _page(sizes: Counter[Tier], targets: int) -> Counter[Tier]:
    """How many of each tier are on the first page."""
    is_crowded = sizes[Tier.RECORD] + sizes[Tier.LOOSE_RECORD] >= PAGE
    claims = [
        *[Tier.RECORD] * PAGE,
        # If not all records fit, one more or less matters little beside the code's own reasons.
        *[Tier.WRITER, Tier.COMMENT] * is_crowded,
        *[Tier.LOOSE_RECORD] * PAGE,
        *[Tier.WRITER] * targets,
        *[Tier.COMMENT] * (targets - 1),
        *_TURNS,
        *(tier for tier in Tier for _ in range(PAGE)),
    ]
    taken: Counter[Tier] = Counter()
    for tier in claims:
        if taken[tier] < sizes[tier] and taken.total() < PAGE:
            taken[tier] += 1
    return taken


def _writer_in_sight(page: list[Reason], taken: Counter[Tier]) -> list[Reason]:
    """Outer comments, and then loose records, step behind the first writer."""
    close, loose, comments = (taken[tier] for tier in list(Tier)[: Tier.WRITER])
    kept_comments = max(min(comments, _GLANCE - 1 - close - loose), min(comments, 1))
    kept_loose = min(loose, max(_GLANCE - 1 - close - kept_comments, _MIN_LOOSE))
    first_comment, writer = close + loose, close + loose + comments
    return [
        *page[: close + kept_loose],
        *page[first_comment : first_comment + kept_comments],
        page[writer],
        *page[close + kept_loose : first_comment],
        *page[first_comment + kept_comments : writer],
        *page[writer + 1 :],
    ]
