"""Removing `<!-- -->` comments from Markdown, since the rendered file does not show them."""

import re
from collections.abc import Iterator

from .structure import fenced_lines

_OPEN, _CLOSE = "<!--", "-->"
_NEXT = re.compile(
    r"^ {0,3}(?:> ?|[-*+] )?(?P<block><!--)|\\.|(?P<ticks>`+)|(?P<inline><!--)", re.M
)
_BLANK_LINE = re.compile(r"\n[ \t]*(?=\n|#{1,6} )")
_NOT_A_BREAK = re.compile(r"[^\n]")
_MAX_CODE_SPAN = 500


def without_comments(text: str, *, keep_columns: bool = False) -> str:
    """Every line keeps its number. A comment that is never closed hides nothing."""
    pieces, at = [], 0
    for start, end in _comments(text) if _OPEN in text else ():
        pieces += [text[at:start], _NOT_A_BREAK.sub(" " * keep_columns, text[start:end])]
        at = end
    return "".join([*pieces, text[at:]])


def shown_lines(text: str) -> list[str]:
    """Without what is commented out, but with the remarks that stand within a line."""
    if _OPEN not in text:
        return text.splitlines()
    pairs = zip(text.split("\n"), without_comments(text).split("\n"), strict=True)
    lines = [
        line
        if left.strip() and -1 < line.find(_OPEN) <= line.rfind(_OPEN) < line.rfind(_CLOSE)
        else left
        for line, left in pairs
    ]
    return lines[:-1] if text.endswith("\n") else lines


def _comments(text: str) -> Iterator[tuple[int, int]]:
    if code := fenced_lines(text):
        lines = enumerate(text.split("\n"))
        text = "\n".join(" " * len(line) if at in code else line for at, line in lines)
    # Both ends are looked for once, however many openings come before them.
    at, close, paragraph_end = 0, -1, -1
    while found := _NEXT.search(text, at):
        at = found.end()
        if paragraph_end < at:
            paragraph_end = gap.start() if (gap := _BLANK_LINE.search(text, at)) else len(text)
        if ticks := found["ticks"]:
            limit = min(paragraph_end, at + _MAX_CODE_SPAN)
            span = re.compile(rf"(?<!`)`{{{len(ticks)}}}(?!`)").search(text, at, limit)
            at = span.end() if span else at
        elif found["block"] or found["inline"]:
            if close < at - 2 and (close := text.find(_CLOSE, at - 2)) < 0:
                return
            if found["block"] or close < paragraph_end:
                yield at - len(_OPEN), close + len(_CLOSE)
                at = close + len(_CLOSE)
