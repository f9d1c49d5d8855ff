"""A marked block in a user's text file, added so that removing it restores the same bytes.

The line breaks around it tell how the file ended: a block with none before it made the file, and
one with none after it was added to a file without a final newline.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..system.markdown.structure import fenced_lines

_LINE = re.compile(r"(?<![^\r\n])(?!(?<=\r)\n)[^\r\n]*")
_BREAK = re.compile(r"\r\n|\r|\n")
_MARKER = re.compile(r"\s*(?:<!--|#)\s*ktw:(begin|end)(.*)", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:.*\n(?:[^`~\n].*\n)*?---\r?\n")
_REST_OF_MARKER = re.compile(r"(?:\s*\([^()]*\))?(?:\s*-->)?\s*")


class CannotEdit(Exception):
    """A file that setup cannot edit. The message has the cause and the fix, but not the path."""


class BlockSpan(NamedTuple):
    """Where the block starts and ends in a text."""

    start: int
    end: int


def newline_of(text: str) -> str:
    return found[0] if (found := _BREAK.search(text)) else "\n"


def unfenced_lines(text: str) -> Iterator[re.Match[str]]:
    """A fence that is never closed hides nothing, or a block after it could not be found again."""
    code = fenced_lines(_BREAK.sub("\n", text), unclosed=False)
    return (line for at, line in enumerate(_LINE.finditer(text)) if line[0] and at not in code)


def locate(text: str) -> BlockSpan | None:
    def number(line: re.Match[str]) -> int:
        return len(_BREAK.findall(text, 0, line.start())) + 1

    marks = []
    for line in unfenced_lines(text):
        if found := _MARKER.fullmatch(line[0]):
            if not _REST_OF_MARKER.fullmatch(found[2].strip()):
                raise CannotEdit(f"line {number(line)} has text after its marker; move it down")
            marks.append((found[1].lower(), line))
    if not marks:
        return None
    if [kind for kind, _ in marks] != ["begin", "end"]:
        listed = ", ".join(f"ktw:{kind} on line {number(line)}" for kind, line in marks[:4])
        raise CannotEdit(f"its markers are not one pair ({listed}); keep one pair, or none")
    return BlockSpan(marks[0][1].start(), marks[1][1].end())


def added(text: str | None, block: str) -> str:
    """None stands for no file. A block that is there already is brought up to date in place."""
    if text is None:
        return f"{block}\n"
    if span := locate(text):
        block = block.replace("\n", newline_of(text[span.start :]))
        return text[: span.start] + block + text[span.end :]
    newline = newline_of(text)
    block = block.replace("\n", newline)
    if text and not text.endswith(newline):
        return text + newline * 2 + block
    return text + newline + block + newline


def added_within(text: str | None, block: str, limit: int) -> str:
    """As `added`, but at the top if the block would otherwise end beyond that many bytes."""
    if end_in_bytes(new := added(text, block)) <= limit:
        return new
    if not (rest := removed(new)):
        return new
    newline = newline_of(rest)
    block = block.replace("\n", newline) + newline
    if front := _FRONT_MATTER.match(rest, 0, max(limit - len(block), 0) // 4):
        return front[0] + newline + block + rest[front.end() :]
    return block + rest


def end_in_bytes(text: str) -> int:
    """Where the block ends; 0 without one."""
    return len(text[: span.end].encode()) if (span := locate(text)) else 0


def removed(text: str) -> str | None:
    if (span := locate(text)) is None:
        return text
    newline = newline_of(text[span.start :])
    before, after = text[: span.start], text[span.end :]
    if not before:
        return after.removeprefix(newline) or None
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    if before == newline or before.endswith(newline * 2):
        before = before.removesuffix(newline)
    return before + after.removeprefix(newline)
