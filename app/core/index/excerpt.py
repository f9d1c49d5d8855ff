"""Finding a query's words in a text, to highlight them and to choose a hit's excerpt."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count, islice
from typing import NamedTuple

from ..system import tokens
from ..system.text import shorten

GIST_WIDTH = 110
MAX_SENTENCE = 300
_REASON_GAIN, _WHOLE_GAIN = 0.8, 0.5
_LEAD_IN = 16
_SCANNED_CHARACTERS = 100_000
_WEIGHED_MATCHES = 60
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^)\s]{0,2000}\)")
_LINE_MARKUP = re.compile(r"\n(?: *(?:#+|==+|>|[-*]) |(?:[-|: ]{3,}|[=*~^]{4,})(?=\n))")
_BLOCK_END = re.compile(
    r"\n[ \t]*+(?:\r?$|(?:[-*+]|\d{1,2}[.)]) |(?:```|~~~)[^`\n]*$|(#+ .*|\|.*))", re.MULTILINE
)
"""A blank line, a list's marker or a fence. A heading or a table's row is a block of its own."""
_NO_ABBREVIATION = (
    r"(?<!\.[a-zA-Z]\.)(?<!\b(?:vs|cf|Dr|Mr|Ms)\.)(?<!\bFig\.)(?<!approx\.)(?<!\bNo\.(?= \d))"
)
_SENTENCE_END = re.compile(rf"""[.?!\n](?:(?<=\n)|{_NO_ABBREVIATION}["')]? (?![a-z]))""")
_OPEN_END = re.compile(r"(?<=[\w)])\n")
_FULL_STOPS = (".", "!", '."', ".)", "。", "！")
_REASONS = """
because since so otherwise avoid avoids prevent prevents reason cause causes due therefore thus
"""
_REASON_WORDS = frozenset(_REASONS.split())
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


@lru_cache(maxsize=8)
def _by_first_term(sequences: tuple[tuple[str, ...], ...]) -> dict[str, list[tuple[str, ...]]]:
    """The longest come first."""
    starting: dict[str, list[tuple[str, ...]]] = {}
    for sequence in sorted(sequences, key=len, reverse=True):
        starting.setdefault(sequence[0], []).append(sequence)
    return starting


def _matches(marks: Highlights, text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and first term of each match, without overlaps."""
    if not any(marks):
        return
    (starts, ends, words), terms = _analyse(text)
    starting = _by_first_term(marks.sequences)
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


def _without_opening_headings(prose: str) -> str:
    opening = _OPENING_HEADINGS.match(prose)
    return prose[opening.end() if opening else 0 :]


def _plain(markdown: str) -> str:
    text = _LINE_MARKUP.sub(" ", "\n" + markdown)
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").replace("`", "").split())


@lru_cache(maxsize=256)
def flatten(prose: str) -> str:
    """Markdown as one line of plain words, without the headings that it opens with."""
    return _plain(_without_opening_headings(prose))


def _after_title(text: str, title: str) -> str:
    title = re.sub(r" \(#\d+\)$", "", title) if title.endswith(")") else title
    if title and text.startswith(title) and (again := re.match(_AFTER_TITLE, text[len(title) :])):
        return text[len(title) + again.end() :]
    return text


@lru_cache(maxsize=256)
def _sentences(prose: str, title: str) -> tuple[str, list[int]]:
    """Plain words with a line for each block, and where each sentence starts, with one more."""
    marked = _BLOCK_END.sub("\n\0\n\\1\n\0", "\n" + _without_opening_headings(prose))
    lines = "\n".join(filter(None, map(str.strip, _plain(marked).split("\0"))))
    text = stopped = lines[len(lines) - len(_after_title(lines.replace("\n", " "), title)) :]
    for stop in "。？！":  # In the pattern they would make it slow to compile.
        stopped = stopped.replace(stop, "\n")
    ends = _SENTENCE_END.finditer(stopped.rstrip("\n"))
    return text, [0, *(end.end() for end in ends), len(text) + 1]


def _one_line(blocks: str) -> str:
    """Without a semicolon, the items of a list would read as one sentence."""
    return _OPEN_END.sub("; ", blocks).replace("\n", " ")


@lru_cache(maxsize=64)
def gist(prose: str, marks: Highlights, *, title: str = "") -> str:
    """The sentence that best answers the query. Without a query it is the opening."""
    if not any(marks):
        return shorten(_after_title(flatten(prose[: GIST_WIDTH * 4]), title), GIST_WIDTH)
    text, starts = _sentences(prose[:_SCANNED_CHARACTERS], title)
    if len(text) <= GIST_WIDTH:
        return _one_line(text)
    matched: dict[int, dict[str, int]] = {}
    for start, _, term in islice(_matches(marks, text), _WEIGHED_MATCHES):
        matched.setdefault(bisect_right(starts, start) - 1, {}).setdefault(term, start)

    def worth(at: int) -> float:
        sentence = text[starts[at] : starts[at + 1]].rstrip()
        is_whole = len(sentence) <= MAX_SENTENCE and sentence.endswith(_FULL_STOPS)
        gives_reason = not _REASON_WORDS.isdisjoint(sentence.lower().split())
        return float(len(matched[at]) ** 0.5) + _REASON_GAIN * gives_reason + _WHOLE_GAIN * is_whole

    best = max(matched, key=worth, default=0)
    start = starts[best]
    # A short sentence says little alone, so those after it follow while they fit.
    end = starts[max(best + 1, bisect_right(starts, start + GIST_WIDTH + 1) - 1)]
    if len(chosen := text[start:end].rstrip()) <= MAX_SENTENCE:
        return _one_line(chosen)
    first = min(matched[best].values()) - start if matched else 0
    if first < MAX_SENTENCE // 2:
        return shorten(chosen, MAX_SENTENCE)
    lead_in = chosen.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN
    return "…" + shorten(chosen[lead_in:], MAX_SENTENCE - 1)
