"""Finding a query's words in a text: highlights, and the passage to show for a hit."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..text import shorten
from . import tokens

GIST_WIDTH = 140
_LEAD_IN = 18
_SCANNED_CHARACTERS = 100_000
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^)\s]{0,2000}\)")
_LINE_MARKUP = re.compile(r"\n(?: *(?:#+|>|[-*]) |[-|: ]{3,}(?=\n))")
_OPENING_HEADINGS = re.compile(r"(?:#+ .*\n+)*")


class Marks(NamedTuple):
    """What to highlight: runs of terms, and words that start a certain way."""

    sequences: tuple[tuple[str, ...], ...] = ()
    prefixes: tuple[str, ...] = ()

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [(start, end) for start, end, _ in _matches(self, text)]


class _Analysed(NamedTuple):
    spans: list[tuple[int, int]]
    words: list[str]
    terms: list[str]


# The same hits come back on keystroke after keystroke.
@lru_cache(maxsize=256)
def _analyse(text: str) -> _Analysed:
    spans = list(tokens.spans(text))
    words = [tokens.fold(text[start:end]) for start, end in spans]
    return _Analysed(spans, words, list(map(tokens.stem, words)))


def _matches(marks: Marks, text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and first term of each match, without overlaps."""
    if not any(marks):
        return
    spans, words, terms = _analyse(text)
    starting: dict[str, list[list[str]]] = {}
    for sequence in sorted(marks.sequences, key=len, reverse=True):
        starting.setdefault(sequence[0], []).append(list(sequence))
    started = {word for word in set(words) if word.startswith(marks.prefixes)}
    free_from = 0
    for at in [at for at, term in enumerate(terms) if term in starting or words[at] in started]:
        candidates = starting.get(terms[at], ())
        length = next((len(s) for s in candidates if terms[at : at + len(s)] == s), 0)
        length = length or int(words[at] in started)
        if length and at >= free_from:
            free_from = at + length
            yield spans[at][0], spans[free_from - 1][1], terms[at]


def _flatten(prose: str) -> str:
    """Markdown as one line of plain words, without the headings that it opens with."""
    opening = _OPENING_HEADINGS.match(prose)
    text = _LINE_MARKUP.sub(" ", "\n" + prose[opening.end() if opening else 0 :])
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").replace("`", "").split())


def gist(prose: str, marks: Marks) -> str:
    """The first passage with the most different matches, or else the opening."""
    text = _flatten(prose[: _SCANNED_CHARACTERS if any(marks) else GIST_WIDTH * 4])
    matches = list(_matches(marks, text))
    starts = [start for start, _, _ in matches]

    def variety(at: int) -> int:
        end = bisect_left(starts, starts[at] + GIST_WIDTH - _LEAD_IN - 8)
        return len({term for _, _, term in matches[at:end]})

    first = starts[max(range(len(matches)), key=variety)] if matches else 0
    if first <= _LEAD_IN:
        return shorten(text, GIST_WIDTH)
    earliest = first - _LEAD_IN
    if (sentence := text.rfind(". ", earliest, first)) >= 0:
        start = sentence + 2
    else:
        start = text.find(" ", earliest, first) + 1 or earliest
    return "…" + shorten(text[start : start + GIST_WIDTH + 1], GIST_WIDTH)
