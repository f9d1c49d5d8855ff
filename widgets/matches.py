"""Finds the highlighted query matches in text that has been laid out."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from textual.strip import Strip

MATCH = Style(meta={"match": True})
_PASSAGE_LINES = 3
_WEIGHED = 20


class Match(NamedTuple):
    """A run of marked segments on one line."""

    line: int
    segments: range
    text: str


def matches_in(lines: Sequence[Strip]) -> list[Match]:
    found: list[Match] = []
    for y, line in enumerate(lines):
        for at, (text, style, _) in enumerate(line):
            if not (style and text.strip() and style.meta.get("match")):
                continue
            if found and found[-1].line == y and found[-1].segments.stop == at:
                last = found.pop()
                found.append(Match(y, range(last.segments.start, at + 1), last.text + text))
            else:
                found.append(Match(y, range(at, at + 1), text))
    return found


def best_match(matches: Sequence[Match]) -> int:
    """The one that opens the first passage with the most different words."""

    def variety(at: int) -> int:
        end = matches[at].line + _PASSAGE_LINES
        return len({one.text.lower() for one in matches[at : at + _WEIGHED] if one.line < end})

    return max(range(len(matches)), key=variety, default=0)
