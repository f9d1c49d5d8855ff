"""Merging hits with the same or nearly the same text into the best of them."""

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


def merge_duplicates(
    best: Sequence[Scored], limit: int | None, prose: Callable[[int], str]
) -> tuple[list[Scored], Counter[int]]:
    """The first `limit` that are not copies, and how many copies each row stands for.

    Records and handoffs are never merged, since each has a status of its own.
    """
    kept: list[Scored] = []
    copies: Counter[int] = Counter()
    seen: Counter[int] = Counter()
    by_text_hash: dict[int, int] = {}
    vocabularies: dict[int, set[str]] = {}
    may_merge = any(one.kind not in (RECORD, HANDOFF) for one in best)
    for one in best:
        has_room = limit is None or len(kept) < limit
        is_compared = may_merge and has_room and len(kept) < POOL
        words = _vocabulary(prose(one.row)) if is_compared else set()
        near = (row for row, other in vocabularies.items() if _is_near(words, other))
        seen[one.text_hash] += 1
        is_spared = one.words < SHORT_TEXT and seen[one.text_hash] <= _SHORT_COPIES_SHOWN
        is_mergeable = one.kind not in (RECORD, HANDOFF) and not is_spared
        if is_mergeable and (original := by_text_hash.get(one.text_hash) or next(near, 0)):
            copies[original] += 1
            by_text_hash.setdefault(one.text_hash, original)
        elif has_room:
            kept.append(one)
            by_text_hash.setdefault(one.text_hash, one.row)
            if len(words) >= _LEAST_WORDS:
                vocabularies[one.row] = words
    return kept, copies


def _vocabulary(prose: str) -> set[str]:
    return set(prose[:_COMPARED_CHARACTERS].lower().split())


def _is_near(first: set[str], second: set[str]) -> bool:
    if len(first) < _SAME_SHARE * len(second) or len(second) < _SAME_SHARE * len(first):
        return False
    shared = len(first & second)
    return shared >= _SAME_SHARE * (len(first) + len(second) - shared)
