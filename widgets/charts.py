"""Bars, sparklines and tables of figures, each of which fits the width that it is given."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult

from .document import paragraph
from .styled_text import Span, width_of

_LEVELS = "▁▂▃▄▅▆▇"
"""Without the full block, which would run into the line above."""
_GAP = 2
_MAX_LABEL = 24

Cell = Sequence[Span]


def bar(parts: Sequence[tuple[float, Span]], whole: float, width: int) -> list[Span]:
    """Each part in its own character. However small, it gets a cell; so does what is left."""
    rest = max(whole - sum(amount for amount, _ in parts), 0)
    shown = [(amount, mark) for amount, mark in (*parts, (rest, Span("─", "muted"))) if amount > 0]
    total = sum(amount for amount, _ in shown)
    cells = [max(round(amount / total * width), 1) for amount, _ in shown]
    if cells:
        cells[cells.index(max(cells))] += width - sum(cells)
    return [Span(mark.text * n, mark.style) for n, (_, mark) in zip(cells, shown, strict=True)]


class Gauge(NamedTuple):
    """A bar of parts that fills the available width."""

    parts: Sequence[tuple[float, Span]]
    whole: float

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield paragraph(*bar(self.parts, self.whole, options.max_width))


class Sparklines(NamedTuple):
    """One small line chart a row, all on a scale from 0 to `top`.

    A row is a label, its values and a remark.
    """

    rows: Sequence[tuple[str, Sequence[float], str]]
    top: float

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        left = min(max((cell_len(label) for label, _, _ in self.rows), default=0), _MAX_LABEL)
        right = max((cell_len(remark) for _, _, remark in self.rows), default=0)
        width = max(options.max_width - left - right - 2 * _GAP, 1)
        for label, values, remark in self.rows:
            picked = [values[math.ceil((x + 1) * len(values) / width) - 1] for x in range(width)]
            line = "".join(map(self._level, picked))
            yield paragraph(
                Span(set_cell_size(label, left) + " " * _GAP),
                Span(line, "accent"),
                Span(remark.rjust(right + _GAP)),
            )

    def _level(self, value: float) -> str:
        share = min(max(value / self.top, 0), 1) if self.top > 0 else 0
        return _LEVELS[round(share * (len(_LEVELS) - 1))]


class Grid(NamedTuple):
    """A table whose columns continue below when they do not fit, with the first one repeated."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = [[[Span(name, "muted")] for name in self.header], *self.rows]
        widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
        for at, chosen in enumerate(_fitting(widths, options.max_width)):
            if at:
                yield paragraph()
            for row in rows:
                spans = []
                for column in (0, *chosen):
                    spans += [
                        *row[column],
                        Span(" " * (widths[column] - width_of(row[column]) + _GAP)),
                    ]
                yield paragraph(*spans[:-1])


def _fitting(widths: Sequence[int], room: int) -> list[list[int]]:
    groups: list[list[int]] = []
    used = room
    for column, width in enumerate(widths[1:], start=1):
        if used + _GAP + width > room:
            groups.append([])
            used = widths[0]
        groups[-1].append(column)
        used += _GAP + width
    return groups
