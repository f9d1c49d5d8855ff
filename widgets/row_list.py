"""A list of any length that paints only the rows in view."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from .styled_text import Line, Span, SpanView, target_of, wrap


class Row(NamedTuple):
    """One item of a list, of one or more lines."""

    lines: Sequence[Line]
    key: str = ""
    """Empty for a row that cannot be selected, such as a heading."""
    wraps: bool = False
    """Its one span is a paragraph, broken to the list's width."""


class RowList(SpanView, can_focus=True):
    """A scrolling list with a cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "previous row", id="up"),
        Binding("down,j", "move(1)", "next row", id="down"),
        Binding("pageup", "page(-1)", "previous page"),
        Binding("pagedown", "page(1)", "next page"),
        Binding("home", "end(-1)", "first row"),
        Binding("end", "end(1)", "last row"),
        Binding("enter", "choose", "open"),
    ]

    class Moved(Message):
        """The user moved the cursor."""

    class Chosen(Message):
        """The user pressed Enter on a row, or clicked the selected one."""

        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    class NearEnd(Message):
        """The last rows are about to come into view."""

    class Jumped(Message):
        """The user went to the first or last row. An owner that loads rows lazily needs this."""

        def __init__(self, direction: int) -> None:
            super().__init__()
            self.direction = direction

    class Rewrapped(Message):
        """`text_width` changed."""

    class Filled(Message):
        """The list got its first selectable row, or lost its last."""

    def __init__(self, *, cursor_needs_focus: bool = False) -> None:
        """Of two lists side by side, only the one with the focus should show a cursor."""
        super().__init__()
        self._cursor_needs_focus = cursor_needs_focus
        self.rows: Sequence[Row] = ()
        self._lines: list[Sequence[Line]] = []
        self._tops = [0]
        self._selectable: list[int] = []
        self._cursor = -1
        self._height = self._width = 0
        self.text_width = 40
        """The cells that a line has beside the cursor and a scrollbar."""

    @property
    def key(self) -> str:
        return self.rows[self._cursor].key if self._cursor >= 0 else ""

    def show(self, rows: Sequence[Row], key: str = "", *, in_place: bool = False) -> None:
        """Select `key` if it is there. `in_place` keeps the view, for a list that only changed."""
        previous, previous_top = self._cursor, self._tops[max(self._cursor, 0)]
        self.rows = rows
        had_rows, self._selectable = self._selectable, [at for at, r in enumerate(rows) if r.key]
        if bool(had_rows) != bool(self._selectable):
            self.post_message(self.Filled())
        self._lay_out()
        wanted = next((at for at in self._selectable if rows[at].key == key), None)
        self._cursor = self._nearest(previous if in_place else 0) if wanted is None else wanted
        shift = self._tops[max(self._cursor, 0)] - previous_top if previous >= 0 else 0
        offset = self.scroll_y + shift if in_place else 0
        if not self.scroll_y and self._tops[self._cursor + 1] <= self.size.height:
            offset = 0  # Rows that arrive above the cursor are shown, while there is room.
        self._scroll(offset)
        if not in_place and wanted:
            self.call_after_refresh(self._reveal_cursor, centre=True)
        if self._tops[-1] < self._height:  # It may have grown since these rows were asked for.
            self.post_message(self.NearEnd())
        self.refresh()

    def _lay_out(self) -> None:
        self._lines = [self._wrapped(row) if row.wraps else row.lines for row in self.rows]
        self._tops = [0, *accumulate(map(len, self._lines))]
        self.virtual_size = Size(0, self._tops[-1])

    def _wrapped(self, row: Row) -> list[Line]:
        (span,) = row.lines[0].left
        pieces = wrap(span.text, self.text_width - 2)
        return [Line([span._replace(text=f" {piece}")]) for piece in pieces]

    def _nearest(self, index: int) -> int:
        return min(self._selectable, key=lambda at: abs(at - index), default=-1)

    def _select(self, index: int) -> None:
        if index != self._cursor:
            self._cursor = index
            self.post_message(self.Moved())
        self._reveal_cursor()
        self.refresh()

    def _reveal_cursor(self, *, centre: bool = False) -> None:
        if self._cursor < 0:
            return
        top, bottom = self._tops[self._cursor : self._cursor + 2]
        height = self.size.height
        if centre:
            if not self.scroll_y <= top <= bottom <= self.scroll_y + height:
                self._scroll((top + bottom - height) // 2)
            return
        # At either end, also show the headings and notes beyond the last row that can be selected.
        if self._cursor == self._selectable[0]:
            top = max(0, min(top, bottom - height))
        if self._cursor == self._selectable[-1]:
            bottom = min(self._tops[-1], max(bottom, top + height))
        self._scroll(min(top, max(self.scroll_y, bottom - height)))

    def _scroll(self, y: float) -> None:
        """Forced, since new rows get their scroll bar only with the next layout."""
        self.scroll_to(y=y, animate=False, immediate=True, force=True)

    def action_move(self, rows: int) -> None:
        if self._selectable:
            at = bisect_right(self._selectable, self._cursor) - 1 + rows
            self._select(self._selectable[max(0, min(at, len(self._selectable) - 1))])

    def action_page(self, pages: int) -> None:
        line = self._tops[max(self._cursor, 0)] + pages * self.size.height
        self._select(self._nearest(bisect_right(self._tops, line) - 1))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.rows))
        self.post_message(self.Jumped(direction))

    def action_choose(self) -> None:
        if self.key:
            self.post_message(self.Chosen(self.key))

    def clicked_key(self, event: events.Click) -> str:
        """The key of the row under the mouse, or empty."""
        index = self._index_at(event)
        return self.rows[index].key if 0 <= index < len(self.rows) else ""

    def _index_at(self, event: events.Click) -> int:
        offset = event.get_content_offset(self)
        return (
            -1 if offset is None else bisect_right(self._tops, offset.y + self.scroll_offset.y) - 1
        )

    def on_click(self, event: events.Click) -> None:
        if self.clicked_key(event) and not target_of(event.style):
            if (index := self._index_at(event)) == self._cursor:
                self.action_choose()
            else:
                self._select(index)

    def on_resize(self) -> None:
        # A change in the number of rows is also reported as a resize.
        if self._height != self.size.height:
            self._height = self.size.height
            if self._tops[-1] < self._height:
                self.post_message(self.NearEnd())
            # What stands above the first row, such as a verdict, may matter more than the cursor.
            if self._selectable[:1] != [self._cursor] or self.scroll_y:
                self._reveal_cursor(centre=True)
        if self.size.width and self.text_width != self.size.width - 2:
            self.text_width = self.size.width - 2
            self._lay_out()
            self.post_message(self.Rewrapped())

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value > old_value and new_value + 2 * self.size.height >= self._tops[-1]:
            self.post_message(self.NearEnd())

    def render_lines(self, crop: Region) -> list[Strip]:
        self._width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        width = self._width
        index = bisect_right(self._tops, y) - 1
        if index >= len(self.rows):
            return Strip.blank(width, self.base)
        left, right, fill = self._lines[index][y - self._tops[index]]
        selected = index == self._cursor and (self.has_focus or not self._cursor_needs_focus)
        base = self.base + self.resolve("cursor") if selected else self.base
        marker = Span("▌", "accent") if selected else Span(" ")
        line = Line([marker, *left], [*right, Span(" ")] if right else (), fill)
        return self.paint(line, width, base)
