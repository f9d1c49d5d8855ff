"""Blocks for a `DocumentView` that are not Markdown: wrapped text, and lines of code."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from .document import paragraph
from .styled_text import Span


class HangingText(NamedTuple):
    """Paragraphs with a hanging indent: each wraps beside its lead, such as a bullet."""

    paragraphs: Sequence[tuple[str, Sequence[Span]]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for whole_lead, spans in self.paragraphs:
            lead = whole_lead[-(options.max_width // 2) :]
            for at, line in enumerate(
                paragraph(*spans).wrap(console, max(options.max_width - len(lead), 1))
            ):
                yield Text.assemble(" " * len(lead) if at else lead, line, no_wrap=True)


class CodeLines(NamedTuple):
    """Lines of code beside a gutter, such as their numbers. Long ones break at the edge."""

    lines: Sequence[tuple[Span, Sequence[Span]]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        @cache
        def resolved(style: str) -> Style:
            return sum((console.get_style(f"span.{name}") for name in style.split()), Style())

        for gutter, code in self.lines:
            indent = cell_len(gutter.text)
            whole = "".join(one.text for one in code)
            pieces = chop_cells(whole, max(options.max_width - indent, 2))
            segments = [Segment(one.text, resolved(one.style)) for one in code]
            rows = Segment.divide(segments, [*accumulate(map(cell_len, pieces))])
            for at, row in enumerate([*rows] or [[]]):
                yield Segment(" " * indent if at else gutter.text, resolved(gutter.style))
                yield from row
                yield Segment.line()
