"""Finding the symbol and the lines of code that a comment describes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .outline import VALUE, Comment, Symbol
from .source_code import WITH_GRAMMAR

_PREAMBLE = re.compile(
    r"""\s*(?:$|#!|<\?(?:php|xml)|<!(?i:doctype)|---$|["']use \w+["']|#pragma once|@echo off)"""
)
_MOST_LINES_BELOW = 60
_LONGEST_KEY_COMMENT = 3
"""A longer comment at the top of a file describes the file, not of its first key."""


class CommentPlace(NamedTuple):
    """The symbol and the lines that a comment describes."""

    title: str
    """Its symbol, or the key or target that it is at; else empty."""
    covers: tuple[int, int]
    is_heading: bool = False
    """It introduces the symbol, or with no title the file."""


class CodeLayout:
    """Where a file's code, comments and symbols lie."""

    def __init__(
        self,
        lines: Sequence[str],
        symbols: Sequence[Symbol],
        comments: Sequence[Comment],
        language: str,
    ) -> None:
        self._lines, self._language = lines, language
        self._starting = {symbol.first: symbol for symbol in reversed(symbols)}
        self._ending = {symbol.last: symbol for symbol in symbols if symbol.kind == VALUE}
        self._comment_lines = {
            line
            for comment in comments
            if comment.is_alone
            for line in range(comment.first, comment.last + 1)
        }
        self._first_code = next(
            (
                at
                for at, line in enumerate(lines, 1)
                if at not in self._comment_lines and not _PREAMBLE.match(line)
            ),
            len(lines) + 1,
        )

    def place(self, comment: Comment, around: Symbol | None) -> CommentPlace:
        """`around` is the innermost symbol at its first line."""
        whole_file = CommentPlace("", (1, len(self._lines)), True)
        if comment.is_docstring or comment.text.startswith(("//!", "/*!", "@moduledoc")):
            if comment.is_docstring:
                around = self._ending.get(comment.first - 1, around)
            return _heading(around) if around else whole_file
        if not comment.is_alone:
            return CommentPlace(
                _name(around) or self._label(comment.first), (comment.first, comment.first)
            )
        below = self._code_below(comment.last)
        is_header = comment.first < self._first_code
        is_attached = all(map(str.strip, self._lines[comment.last : below - 1]))
        is_doc = comment.text.startswith("/**") and not is_header and below == comment.last + 2
        if (is_attached or is_doc) and (symbol := self._starting.get(below)):
            return _heading(symbol)
        if around and comment.last < around.line:
            return _heading(around)
        label = self._label(below) if is_attached else ""
        if is_header and (not label or comment.last - comment.first >= _LONGEST_KEY_COMMENT):
            return whole_file
        indent = _indent(self._lines[comment.first - 1])
        if below > len(self._lines) or self._closes_block(below, indent):
            return CommentPlace(_name(around), (max(comment.first - 1, 1), comment.last))
        return CommentPlace(_name(around) or label, (below, self._end_of_run(below)))

    def _label(self, line: int) -> str:
        if self._language in WITH_GRAMMAR or line > len(self._lines):
            return ""
        from .lexing import label_of

        return label_of(self._lines[line - 1], self._language)

    def _code_below(self, line: int) -> int:
        limit = min(line + _MOST_LINES_BELOW, len(self._lines))
        line += 1
        while line <= limit and (line in self._comment_lines or not self._lines[line - 1].strip()):
            line += 1
        return line

    def _closes_block(self, line: int, indent: int) -> bool:
        return _indent(self._lines[line - 1]) < indent

    def _end_of_run(self, first: int) -> int:
        """Before a blank line, the end of the block, or the next comment at this depth."""
        indent, last = _indent(self._lines[first - 1]), first
        for line in self._lines[first : first + _MOST_LINES_BELOW]:
            bare = line.lstrip()
            depth = len(line) - len(bare)
            if not bare or depth < indent or (depth == indent and last + 1 in self._comment_lines):
                break
            last += 1
        return last


def _heading(symbol: Symbol) -> CommentPlace:
    return CommentPlace(_name(symbol), (symbol.first, symbol.last), True)


def _name(symbol: Symbol | None) -> str:
    if not symbol:
        return ""
    return f"{symbol.owner}.{symbol.name}" if symbol.owner else symbol.name


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
