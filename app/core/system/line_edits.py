"""Changing some lines of a text, and no byte of the others."""

import io
from collections.abc import Sequence

from . import files

_BREAKS = "\r\n"


def lines_of(text: str) -> list[str]:
    """Without their ends, and numbered as the readers and editors number them."""
    return [line.rstrip(_BREAKS) for line in _with_ends(text)]


def as_read(text: str) -> str:
    """What the readers are given for a file that holds it."""
    return files.decode(text.encode())


def spliced(text: str, start: int, end: int, new: Sequence[str]) -> str:
    """New lines end as the line that they replace or follow. No final newline stays none."""
    lines = _with_ends(text)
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


def _with_ends(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _end_of(line: str) -> str:
    return line[len(line.rstrip(_BREAKS)) :]
