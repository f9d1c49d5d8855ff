"""Finding a query's words in a text, to highlight them and to choose a hit's excerpt."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count, islice
from typing import NamedTuple

from ..system import tokens
from ..system.text import shorten

GIST_WIDTH = 110
_LEAD_IN = 16
_SCANNED_CHARACTERS = 100_000
_WEIGHED_MATCHES = 60
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^)\s]{0,2000}\)")
_LINE_MARKUP = re.compile(r"\n(?: *(?:#+|==+|>|[-*]) |(?:[-|: ]{3,}|[=*~^]{4,})(?=\n))")
_AFTER_TITLE = r"[.:]?$|[.:] | [-–—] | (?=[A-Z])"
_OPENING_HEADINGS = re.compile(r"\s*(?:(?:(?:#+|==+) .*|.{1,40}\n[-=*~^]{4,})\n\s*)*")


class Highlights(NamedTuple):
    """What to highlight: sequences of terms, and prefixes of words."""

    sequences: tuple[tuple[str, ...], ...] = ()
    prefixes: tuple[str, ...] = ()

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [(start, end) for start, end, _ in _matches(self, text)]


# The same hits come back on keystroke after keystroke.
@lru_cache(maxsize=256)
def _analyse(text: str) -> tuple[tokens.Located, dict[str, str]]:
    """The words of a text, and the term of each."""
    located = tokens.locate(text)
    distinct = list(set(located.words))
    return located, dict(zip(distinct, tokens.stems(distinct), strict=True))


def _matches(marks: Highlights, text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and first term of each match, without overlaps."""
    if not any(marks):
        return
    (starts, ends, words), terms = _analyse(text)
    starting: dict[str, list[tuple[str, ...]]] = {}
    for sequence in sorted(marks.sequences, key=len, reverse=True):
        starting.setdefault(sequence[0], []).append(sequence)
    begun = {word for word in terms if word.startswith(marks.prefixes)} if marks.prefixes else set()
    candidates = begun.union(compress(terms, map(starting.__contains__, terms.values())))
    free_from = 0
    for at in compress(count(), map(candidates.__contains__, words)):
        length = int(words[at] in begun)
        for sequence in starting.get(terms[words[at]], ()):
            if tuple(map(terms.get, words[at : at + len(sequence)])) == sequence:
                length = len(sequence)
                break
        if length and at >= free_from:
            free_from = at + length
            yield starts[at], ends[free_from - 1], terms[words[at]]


@lru_cache(maxsize=256)
def flatten(prose: str) -> str:
    """Markdown as one line of plain words, without the headings that it opens with."""
    opening = _OPENING_HEADINGS.match(prose)
    text = _LINE_MARKUP.sub(" ", "\n" + prose[opening.end() if opening else 0 :])
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").replace("`", "").split())


def gist(prose: str, marks: Highlights, *, title: str = "") -> str:
    """The first passage with the most different matches, or else the opening."""
    text = flatten(prose[: _SCANNED_CHARACTERS if any(marks) else GIST_WIDTH * 4])
    title = re.sub(r" \(#\d+\)$", "", title) if title.endswith(")") else title
    if title and text.startswith(title) and (again := re.match(_AFTER_TITLE, text[len(title) :])):
        text = text[len(title) + again.end() :]
    matches = list(islice(_matches(marks, text), _WEIGHED_MATCHES))
    starts = [start for start, _, _ in matches]

    def variety(at: int) -> int:
        end = bisect_left(starts, starts[at] + GIST_WIDTH - _LEAD_IN - 8)
        return len({term for _, _, term in matches[at:end]})

    first = starts[max(range(len(matches)), key=variety)] if matches else 0
    if first <= _LEAD_IN or len(text) <= GIST_WIDTH:
        return shorten(text, GIST_WIDTH)
    earliest = first - _LEAD_IN
    if (sentence := text.rfind(". ", earliest, first)) >= 0:
        start = sentence + 2
    else:
        start = text.find(" ", earliest, first) + 1 or earliest
    return "…" + shorten(text[start : start + GIST_WIDTH + 1], GIST_WIDTH)
