"""Folding hits that say the same into the best of them."""

from collections import Counter
from collections.abc import Callable, Sequence

from ...model.entry import HANDOFF, RECORD
from .ranking import POOL, Scored

SHORT_TEXT = 8
"""With fewer words, the title is part of the text, and a few may be alike by chance."""

_SHORT_COPIES_SHOWN = 4
_SAME_SHARE = 0.8
_LEAST_WORDS = 12
_COMPARED_CHARACTERS = 4_000


def fold(
    best: Sequence[Scored], limit: int | None, prose: Callable[[int], str]
) -> tuple[list[Scored], Counter[int]]:
    """The first `limit` that are no copies, and how many copies each row stands for.

    Records and handoffs are never folded away, since each has a status of its own.
    """
    kept: list[Scored] = []
    copies: Counter[int] = Counter()
    seen: Counter[int] = Counter()
    by_wording: dict[int, int] = {}
    vocabularies: dict[int, set[str]] = {}
    may_fold = any(one.kind not in (RECORD, HANDOFF) for one in best)
    for one in best:
        has_room = limit is None or len(kept) < limit
        is_compared = may_fold and has_room and len(kept) < POOL
        words = _vocabulary(prose(one.row)) if is_compared else set()
        near = (row for row, other in vocabularies.items() if _is_near(words, other))
        seen[one.wording] += 1
        is_spared = one.words < SHORT_TEXT and seen[one.wording] <= _SHORT_COPIES_SHOWN
        is_foldable = one.kind not in (RECORD, HANDOFF) and not is_spared
        if is_foldable and (original := by_wording.get(one.wording) or next(near, 0)):
            copies[original] += 1
            by_wording.setdefault(one.wording, original)
        elif has_room:
            kept.append(one)
            by_wording.setdefault(one.wording, one.row)
            if len(words) >= _LEAST_WORDS:
                vocabularies[one.row] = words
    return kept, copies


def _vocabulary(prose: str) -> set[str]:
    return set(prose[:_COMPARED_CHARACTERS].lower().split())


def _is_near(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    return shared >= _SAME_SHARE * (len(first) + len(second) - shared)
