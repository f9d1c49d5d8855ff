"""A command's result as it is shown: lines, JSON and notes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..core.system.text import printable


class Block(str):
    """Text whose line breaks and tabs are kept. In any other line they become spaces."""


Pieces = Sequence[tuple[str, str]]
"""A line's pieces, each with a style: id, title, muted, match, good, warn, or none."""
Line = str | Pieces


def plain(line: Line) -> str:
    """The line without styles, and without anything that a terminal would obey."""
    if isinstance(line, str):
        return printable(line, multiline=isinstance(line, Block))
    return printable("".join(text for text, _ in line))


class Reply(NamedTuple):
    """A result as it is shown. Only the form that was asked for is worked out."""

    lines: Iterable[Line] = ()
    json: Callable[[], Mapping[str, object]] | None = None
    """Without one, the lines are printed under `--json` too."""
    notes: Iterable[str] = ()
    """For standard error, in either form."""
    text_notes: Iterable[str] = ()
    """Before those, and only with the lines, since the JSON says the same."""
    code: int = 0
