"""Outlining a file: with tree-sitter where there is a grammar, else by its comment marks."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from ...model.record_numbers import cited_names
from ...project.project import MARKDOWN_SUFFIXES
from .languages import language_of
from .outline import FUNCTION, VALUE, Citation, CodeOutline, Comment, Symbol
from .source_code import scan, symbols_around

_ID = re.compile(
    r"(?<![\w-])[0-9a-f]{8}(?:-[0-9a-f]{1,12}){0,4}(?!\w)"
    r"|(?<![\w./-])[\w./-]+\.(?:md|markdown|mdx|rst|adoc)(?!\w)(?:#[^\s)\]>`'\",;.]+)?",
    re.ASCII | re.IGNORECASE,
)


def parse(data: bytes, suffix: str) -> CodeOutline:
    text = data.removeprefix(codecs.BOM_UTF8).decode(errors="replace").replace("\r\n", "\n")
    lines = text.split("\n")
    language = "markdown" if suffix in MARKDOWN_SUFFIXES else language_of(suffix, text)
    symbols, comments = scan(text, language, all_symbols=True)
    tops = dict(_tops(comments))
    symbols = [one._replace(first=tops.get(one.first - 1, one.first)) for one in symbols]
    first_code = next(
        (at for at, line in enumerate(lines, 1) if line.strip() and at not in tops), len(lines)
    )
    ends = [*(at for at, line in enumerate(lines) if not line.strip()), len(lines)]
    around = symbols_around(symbols, [comment.first for comment in comments])
    citations = [
        Citation(name, comment.first + offset, *_scope(comment, inner, ends, first_code))
        for comment, inner in zip(comments, around, strict=True)
        for offset, line in enumerate(comment.text.split("\n"))
        for name in (*_ID.findall(line), *cited_names(line))
    ]
    return CodeOutline(symbols, citations)


def _tops(comments: Iterable[Comment]) -> Iterator[tuple[int, int]]:
    """Each line that holds only a comment, with the first line of its run of such lines."""
    top, last = 0, -1
    for comment in comments:
        if comment.is_alone and not comment.is_docstring:
            top, last = top if comment.first <= last + 1 else comment.first, comment.last
            yield from ((line, top) for line in range(comment.first, last + 1))


def _scope(
    comment: Comment, inner: Symbol | None, ends: Sequence[int], first_code: int
) -> tuple[int, int]:
    """The symbol that the comment is on or in, the file that it heads, or the lines below it.

    `ends` are the lines that a blank one follows, and the last of the file.
    """
    if inner:
        heads_it = comment.first <= inner.line + comment.is_docstring
        if heads_it or inner.kind in (FUNCTION, VALUE):
            return inner.first, max(inner.last, comment.last)
    elif comment.is_alone and comment.first < first_code + comment.is_docstring:
        return 1, ends[-1]
    if not comment.is_alone:
        return comment.first, comment.last
    return comment.first, ends[bisect_left(ends, comment.last)]
