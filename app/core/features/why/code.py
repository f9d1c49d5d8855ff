"""A piece of code, and how a user names one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

Lines = list[tuple[int, int]]
"""Ranges of lines, each with its first and last."""

_PLACE = re.compile(
    r"(.+?)(?:(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?:?|::?([^\W\d][\w$.:#]*)[?!]?(?:\(\))?)"
)


class Code(NamedTuple):
    """A file or some of its lines, now or in a commit."""

    path: str
    data: bytes
    lines: Lines | None = None
    """None for the whole file."""
    commit: str = ""
    """The commit that has this content. Empty for the working tree."""

    @property
    def line_count(self) -> int:
        return self.data.removesuffix(b"\n").count(b"\n") + 1

    @property
    def is_one_line(self) -> bool:
        return self.lines is not None and [a - b for a, b in self.lines] == [0]

    def meets(self, first: int, last: int) -> bool:
        return self.lines is None or any(a <= last and first <= b for a, b in self.lines)


def split_place(target: str) -> tuple[str, tuple[int, int] | None, str]:
    """The path, and the lines or the symbol after it."""
    match = _PLACE.fullmatch(target)
    if match is None:
        return target, None, ""
    path, first, last, symbol = match.groups()
    return path, (int(first), int(last or first)) if first else None, symbol or ""


def ranges_of(lines: Iterable[int], margin: int = 0) -> Lines:
    """Joins line numbers into ranges, with `margin` more lines on each side."""
    ranges: Lines = []
    for line in sorted(lines):
        if ranges and line - margin <= ranges[-1][1] + 1:
            ranges[-1] = ranges[-1][0], line + margin
        else:
            ranges.append((max(line - margin, 1), line + margin))
    return ranges
