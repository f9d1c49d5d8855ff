"""Editing some lines of a text, while keeping every byte of the others."""

import io
from collections.abc import Sequence

from . import files

_BREAKS = "\r\n"


def lines_of(text: str) -> list[str]:
    """Without line endings, and split as editors split them."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def as_read(text: str) -> str:
    """The text as `files.read_text` would return it."""
    return files.decode(text.encode())


def spliced(text: str, start: int, end: int, new: Sequence[str]) -> str:
    """Replaces lines `start` to `end`, keeping the local line ending, or the lack of a last one."""
    lines = with_ends(text)
    nearest = [*reversed(lines[: start + (end > start)][-2:]), *lines[:1]]
    newline = next(filter(None, map(_end_of, nearest)), "\n")
    is_open = bool(lines) and not _end_of(lines[-1])
    if is_open:
        lines[-1] += newline
    lines[start:end] = [line + newline for line in new]
    if is_open and lines:
        lines[-1] = lines[-1].rstrip(_BREAKS)
    return "".join(lines)


def with_paragraphs(text: str, at: int, new: Sequence[str]) -> str:
    """Inserted before a line, with a blank line on each side that lacks one."""
    lines = lines_of(text)
    above = [""] if at and lines[at - 1].strip() else []
    below = [""] if at < len(lines) and lines[at].strip() else []
    return spliced(text, at, at, [*above, *new, *below])


def with_ends(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _end_of(line: str) -> str:
    return line[len(line.rstrip(_BREAKS)) :]
