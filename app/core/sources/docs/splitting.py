"""Cutting a long section into parts of comparable size."""

import re
from bisect import bisect_left
from collections.abc import Set
from itertools import accumulate, pairwise
from math import ceil

SPLIT_LINES = 60
SPLIT_WORDS = 450
MAX_LINES = 150
"""Above this, even a block of code, a table or a paragraph is cut."""
_SMALLEST_SHARE = 1 / 3

_ITEM = re.compile(r" {0,3}(?:[-*+•]|\*{2,5}|\.|#\.|\d{1,9}[.)])[ \t]")
_INDENTED = ("    ", "\t")


def part_starts(lines: list[str], start: int, body: int, end: int, code: Set[int]) -> list[int]:
    """The first line of each part of `lines[start:end]`, whose prose begins at `body`."""
    section = lines[start:end]
    if len(section) <= SPLIT_LINES and sum(map(len, section)) < 2 * SPLIT_WORDS:
        return [start]
    words = [len(line.split()) for line in section]
    count = ceil(max(len(section) / SPLIT_LINES, sum(words) / SPLIT_WORDS))
    if count < 2:
        return [start]
    opening = next((at for at in range(body - start, len(section)) if words[at]), len(section))
    boundaries = [
        at
        for at in range(opening + 1, len(section))
        if words[at]
        and start + at not in code
        and (_ITEM.match(section[at]) if words[at - 1] else not section[at].startswith(_INDENTED))
    ]
    sizes = list(accumulate((n + SPLIT_WORDS / SPLIT_LINES for n in words), initial=0.0))
    cuts = [0, *_even_cuts(boundaries, sizes, count), len(section)]
    return [start + at for span in pairwise(cuts) for at in _capped(*span, boundaries, words)]


def _even_cuts(boundaries: list[int], sizes: list[float], count: int) -> list[int]:
    """The boundaries nearest to equal shares. `sizes[n]` is the size of the first n lines."""
    count = min(count, len(sizes))
    share = sizes[-1] / count
    cuts = [0]
    for number in range(1, count if boundaries else 0):
        target = number * share
        after = bisect_left(boundaries, target, key=sizes.__getitem__)
        _, cut = min(
            (abs(sizes[at] - target), at) for at in boundaries[max(after - 1, 0) : after + 1]
        )
        if min(sizes[cut] - sizes[cuts[-1]], sizes[-1] - sizes[cut]) >= share * _SMALLEST_SHARE:
            cuts.append(cut)
    return cuts[1:]


def _capped(start: int, end: int, boundaries: list[int], words: list[int]) -> list[int]:
    """Starts of pieces within `MAX_LINES`: at a boundary, after a blank line, or anywhere."""
    starts = [start]
    while (left := end - starts[-1]) > MAX_LINES:
        size = left // ceil(left / (2 * SPLIT_LINES))
        target = starts[-1] + size
        near = range(target - size // 4, target + size // 4)
        choices = (
            boundaries[bisect_left(boundaries, near.start) : bisect_left(boundaries, near.stop)]
            or [at for at in near if words[at] and not words[at - 1]]
            or [target]
        )
        starts.append(min((abs(at - target), at) for at in choices)[1])
    return starts
