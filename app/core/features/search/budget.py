"""Cutting entries to a budget, for a reader who pays for every word."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ...system.errors import BadInput
from ...system.text import counted

BUDGET = 8_000
"""In characters: about 2,000 tokens."""
_BETWEEN = "\n\n"
_MAX_NAMED = 10


class Portion(NamedTuple):
    """As much of some entries as fits the budget."""

    text: str
    next_offset: int
    cut: str
    """What comes after `text`, in words. Empty at the end."""


def portion(entries: Sequence[tuple[str, str]], offset: int = 0) -> Portion:
    """Each entry is an id and its text. A cut is made between entries, or else after a line."""
    whole = _BETWEEN.join(text for _, text in entries)
    if offset and offset >= len(whole):
        raise BadInput(f"offset {offset} is past the end, at {len(whole)}; leave it out")
    end = offset + BUDGET
    if len(whole) <= end:
        return Portion(whole[offset:], len(whole), "")
    ends = list(accumulate(len(text) + len(_BETWEEN) for _, text in entries))
    earliest = offset + BUDGET // 2
    between = max((one for one in ends if earliest <= one <= end), default=0)
    end = between or whole.rfind("\n", earliest, end) + 1 or end
    rest = [(name, stop) for (name, _), stop in zip(entries, ends, strict=True) if stop > end]
    parts = []
    if not between:
        name, stop = rest.pop(0)
        if (left := stop - len(_BETWEEN) - end) > 0:
            parts.append(f"the last {counted(left, 'character')} of {name}")
    if rest:
        named = " ".join(name for name, _ in rest[:_MAX_NAMED]) + " …" * (len(rest) > _MAX_NAMED)
        parts.append(f"{counted(len(rest), 'whole entry', 'whole entries')} ({named})")
    return Portion(whole[offset:end], end, " and ".join(parts))
