"""Blocks for a Document that are no Markdown: wrapped text, and lines of code."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text

from .document import paragraph
from .ink import Span


class Hanging(NamedTuple):
    """Paragraphs, each of which wraps beside its lead, such as a bullet."""

    paragraphs: Sequence[tuple[str, Sequence[Span]]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for whole_lead, spans in self.paragraphs:
            lead = whole_lead[-(options.max_width // 2) :]
            for at, line in enumerate(
                paragraph(*spans).wrap(console, max(options.max_width - len(lead), 1))
            ):
                yield Text.assemble(" " * len(lead) if at else lead, line, no_wrap=True)


class CodeLines(NamedTuple):
    """Each has a gutter, such as its number. A long one is broken at the edge, not at a word."""

    lines: Sequence[tuple[Span, Span]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        styles = {
            ink: console.get_style(f"ink.{ink}" if ink else "none")
            for ink in {part.ink for line in self.lines for part in line}
        }
        for gutter, code in self.lines:
            indent = cell_len(gutter.text)
            pieces = chop_cells(code.text, max(options.max_width - indent, 2))
            for at, piece in enumerate(pieces or [""]):
                yield Segment(" " * indent if at else gutter.text, styles[gutter.ink])
                yield Segment(piece, styles[code.ink])
                yield Segment.line()
