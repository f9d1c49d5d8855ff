"""Scrolling text with links. It is laid out in a thread, and only the lines in view are painted."""

import asyncio
import io
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.theme import Theme
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from .matches import MATCH, Match, best_match, matches_in
from .styled_text import STYLES, Followed, Span, SpanView, link_style, target_of

_LINES_ABOVE_A_MATCH = 2
_MARKDOWN_STYLES = {
    **{f"markdown.h{level}": "strong accent" for level in range(1, 7)},
    "markdown.code": "code",
    "markdown.code_block": "code",
    "markdown.block_quote": "muted",
    "markdown.hr": "muted",
    "markdown.link": "",
    "markdown.link_url": "muted",
    "markdown.list": "",
    "markdown.item.bullet": "accent",
    "markdown.item.number": "accent",
    "markdown.table.border": "muted",
    "markdown.table.header": "strong",
}


def paragraph(*spans: Span) -> Text:
    text = Text(overflow="fold")
    for span in spans:
        start = len(text)
        text.append(span.text)
        for style in span.style.split():
            text.stylize(f"span.{style}", start)
        if span.target:
            text.stylize(link_style(span.target), start)
    return text


class _Columns(NamedTuple):
    """Unlike a table, it can be compared with the one on screen."""

    rows: Sequence[tuple[Span, Sequence[Span]]]
    label_width: int

    def __rich__(self) -> Table:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(overflow="fold")
        for label, value in self.rows:
            padding = Span(" " * (self.label_width - len(label.text)))
            table.add_row(paragraph(label, padding), paragraph(*value))
        return table


def columns(rows: Sequence[tuple[Span, Sequence[Span]]], label_width: int = 0) -> RenderableType:
    """Labels on the left, and values that wrap beside them."""
    return _Columns(list(rows), label_width)


class _Link(NamedTuple):
    target: str
    lines: range


class _Layout(NamedTuple):
    width: int
    styles: dict[str, Style]
    blocks: Sequence[RenderableType]
    strips: list[list[Strip]]
    """Each block's lines."""


class DocumentView(SpanView, can_focus=True):
    """Shows blocks of text, and steps through their links and query matches."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "scroll_up", "scroll up", id="up"),
        Binding("down,j", "scroll_down", "scroll down", id="down"),
        Binding("n", "select_link(1)", "next link", id="next-link"),
        Binding("p", "select_link(-1)", "previous link", id="previous-link"),
        Binding("enter", "follow", "open"),
    ]

    class Failed(Message):
        """A block could not be laid out."""

        def __init__(self, error: Exception) -> None:
            super().__init__()
            self.error = error

    class Matched(Message):
        """The matches, or the current one, may have changed."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: Sequence[RenderableType] = ()
        self._laid_out = _Layout(0, {}, (), [])
        self._lines: list[Strip] = []
        self._links: list[_Link] = []
        self._selected: _Link | None = None
        self.matches: list[Match] = []
        self.match = 0
        """The position of the current one."""
        self._rewind = False
        self._busy = False

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self._lines)

    def show(self, blocks: Sequence[RenderableType], *, in_place: bool = False) -> None:
        """Blocks equal to those of the last call are not laid out again."""
        if in_place and list(blocks) == self._blocks:
            return
        self._blocks = list(blocks)
        self._rewind |= not in_place
        self._lay_out_soon()

    @property
    def is_behind(self) -> bool:
        """The last blocks are not on screen yet."""
        return self._busy

    def on_resize(self) -> None:
        self._lay_out_soon()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self._lay_out_soon)

    def _wanted(self) -> _Layout:
        styles = {f"span.{name}": self.resolve(name) for name in STYLES}
        styles["span.match"] += MATCH
        styles |= {name: self.resolve(names) for name, names in _MARKDOWN_STYLES.items()}
        # One cell stays free beside the scroll bar.
        return _Layout(self.scrollable_content_region.width - 1, styles, self._blocks, [])

    def _lay_out_soon(self) -> None:
        if not self._busy and self.is_attached:
            self._busy = True
            self.run_worker(self._lay_out, group="layout", exit_on_error=False)  # type: ignore[arg-type]

    async def _lay_out(self) -> None:
        try:
            while (wanted := self._wanted()).width > 0 and not _same(wanted, self._laid_out):
                before = self._laid_out
                self._laid_out = await asyncio.to_thread(_render, wanted, before, self._fail)
                if self._laid_out.blocks is self._blocks:
                    self._display()
        finally:
            self._busy = False

    def _fail(self, error: Exception) -> None:
        self.post_message(self.Failed(error))

    def _display(self) -> None:
        self._lines = [line for block in self._laid_out.strips for line in block]
        self._links = _links_in(self._lines)
        if self._rewind or self._selected not in self._links:
            self._selected = None
        self.virtual_size = Size(0, len(self._lines))
        self.matches = matches_in(self._lines)
        if self._rewind:
            self._rewind = False
            self.scroll_to(y=0, animate=False, immediate=True)
            self.match = best_match(self.matches)
            self.step_match(0)
        else:
            self.match = max(0, min(self.match, len(self.matches) - 1))
        self.post_message(self.Matched())
        self.refresh()

    def step_match(self, step: int) -> None:
        if not self.matches:
            return
        self.match = (self.match + step) % len(self.matches)
        line, height = self.matches[self.match].line, self.size.height
        # The lines after a match are most of what there is to read.
        if not 0 <= line - self.scroll_y < height - height // 4:
            top = line - _LINES_ABOVE_A_MATCH if line >= height - height // 4 else 0
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.post_message(self.Matched())
        self.refresh()

    def action_select_link(self, step: int) -> None:
        if not self._links:
            return
        if self._selected:
            at = self._links.index(self._selected) + step
        else:
            at = sum(link.lines.start < self.scroll_offset.y for link in self._links) - (step < 0)
        self._selected = self._links[at % len(self._links)]
        lines = self._selected.lines
        self.scroll_to_region(Region(0, lines.start, 1, len(lines)), animate=False)
        self.refresh()

    def action_follow(self) -> None:
        if self._selected:
            self.post_message(Followed(self._selected.target))
        else:
            self.action_select_link(1)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        line = self._lines[y] if y < len(self._lines) else Strip([])
        if self.matches and (match := self.matches[self.match]).line == y:
            line = Strip(
                Segment(text, Style(reverse=True) + style if at in match.segments else style)
                for at, (text, style, _) in enumerate(line)
            )
        if (link := self._selected) and y in link.lines and self.has_focus:
            line = Strip(
                Segment(text, style + Style(reverse=True))
                if style and target_of(style) == link.target
                else Segment(text, style)
                for text, style, _ in line
            )
        return line.adjust_cell_length(self.size.width).apply_style(self.base)


def _same(first: _Layout, second: _Layout) -> bool:
    return first[:2] == second[:2] and first.blocks is second.blocks


def _render(wanted: _Layout, before: _Layout, fail: Callable[[Exception], None]) -> _Layout:
    console = Console(
        file=io.StringIO(),
        width=wanted.width,
        theme=Theme(wanted.styles),
        markup=False,
        emoji=False,
    )
    known = before.blocks if wanted[:2] == before[:2] else []

    def strips(block: RenderableType) -> list[Strip]:
        if block in known:
            return before.strips[known.index(block)]
        try:
            lines = console.render_lines(block, pad=False)
        except Exception as error:
            fail(error)
            # Otherwise the previous text would stay on screen as if it were this one.
            lines = console.render_lines(paragraph(Span(f"Cannot be shown: {error!r}", "bad")))
        return [Strip(line) for line in lines]

    return wanted._replace(strips=list(map(strips, wanted.blocks)))


def _links_in(lines: Sequence[Strip]) -> list[_Link]:
    """In reading order. A link that wraps is one link."""
    links: list[_Link] = []
    for y, line in enumerate(lines):
        for target in dict.fromkeys(target_of(segment.style) for segment in line):
            if links and links[-1].target == target and links[-1].lines.stop == y:
                links[-1] = _Link(target, range(links[-1].lines.start, y + 1))
            elif target:
                links.append(_Link(target, range(y, y + 1)))
    return links
