"""Source code, one entry for each comment or docstring that says something."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ...model.entry import COMMENT, Parsed, Record
from .languages import language_of
from .outline import Comment
from .placing import CodeLayout
from .prose import prose_lines
from .source_code import scan, symbols_around
from .stripping import dedent, is_block, without_marks

_MOST_LINES = 80
_ANCHOR_WORDS = 3
_ANCHOR_NAME = re.compile(r"\w+(?:\.\w+)*")
_ANCHOR_WORD = re.compile(r"\w+")


def parse_comments(text: str, path: str) -> Parsed:
    name = posixpath.basename(path)
    if not (language := language_of(path, text)):
        return Parsed(name, [])
    symbols, comments = scan(text, language, all_symbols=False)
    lines = text.removesuffix("\n").split("\n") if comments else []
    kept = [
        (comment, prose)
        for comment, words in _joined(comments, lines)
        if (prose := prose_lines(words))
    ]
    if not kept:
        return Parsed(name, [])
    layout, trail = CodeLayout(lines, symbols, comments, language), posixpath.splitext(path)[0]
    around = symbols_around(symbols, [comment.first for comment, _ in kept])
    records = []
    anchors: dict[str, int] = {}
    for (comment, prose), symbol in zip(kept, around, strict=True):
        place = layout.place(comment, symbol)
        for part, (start, end) in enumerate(_parts(prose)):
            body = "\n".join(dedent(prose[start:end]))
            anchor = _anchor(place.title, "" if place.is_heading and not part else body)
            repeats = anchors[anchor] = anchors.get(anchor, 0) + 1
            # A mark on a line of its own, such as `/**`, is part of the comment.
            is_whole = start <= 1 and len(prose) - end <= 1 and "\n" in comment.text
            first = comment.first + (0 if is_whole else start)
            records.append(
                Record(
                    title=place.title or name,
                    anchor=anchor if repeats == 1 else f"{anchor}~{repeats}",
                    line=first,
                    end_line=comment.last if is_whole else comment.first + end - 1,
                    text=body,
                    metadata_lines=(),
                    heading_trail=trail,
                    types=[COMMENT],
                    topic="",
                    covers=place.covers,
                )
            )
    return Parsed(name, records)


def _joined(
    comments: Sequence[Comment], lines: Sequence[str]
) -> Iterator[tuple[Comment, list[str]]]:
    """Each comment with its lines of words. Line comments that follow each other are one."""
    at = 0
    while at < len(comments):
        head = last = comments[at]
        words = without_marks(head.text, head.is_docstring)
        at += 1
        while at < len(comments) and _continues(head, last, comments[at], lines):
            last = comments[at]
            words += without_marks(last.text, False)
            at += 1
        yield head if last is head else head._replace(last=last.last), words


def _continues(head: Comment, last: Comment, following: Comment, lines: Sequence[str]) -> bool:
    if not following.is_alone or following.first != last.last + 1:
        return False
    if following.first != following.last or last.first != last.last:
        return False
    if head.is_docstring or following.is_docstring:
        return False
    if head.text.startswith("//!") != following.text.startswith("//!"):
        return False
    if head.text[1:2] != following.text[1:2] and is_block(head.text) != is_block(following.text):
        return False
    # A trailing comment goes on in those that are lined up below it.
    return head.is_alone or _column(last, lines) == _column(following, lines)


def _column(comment: Comment, lines: Sequence[str]) -> int:
    return len(lines[comment.first - 1].rstrip()) - len(comment.text)


def _parts(prose: Sequence[str]) -> list[tuple[int, int]]:
    """The slices to make entries of: no blank lines at their ends, and cut at paragraphs."""
    if len(prose) == 1:
        return [(0, 1)]
    parts = []
    filled = [at for at, line in enumerate(prose) if line]
    start = cut = 0
    for at in range(1, len(filled)):
        if filled[at] > filled[at - 1] + 1:
            cut = at
        if filled[at] - filled[start] >= _MOST_LINES:
            cut = cut if cut > start else at
            parts.append((filled[start], filled[cut - 1] + 1))
            start = cut
    return [*parts, (filled[start], filled[-1] + 1)]


def _anchor(title: str, text: str) -> str:
    """A comment within a symbol adds its first words, so that a new one renumbers no others."""
    words = _ANCHOR_WORD.findall(text, 0, 40)[:_ANCHOR_WORDS]
    return "-".join(_ANCHOR_NAME.findall(title) + words).lower() or "top"
