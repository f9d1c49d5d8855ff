"""Styled text as plain values. A style is a role, such as `muted`, that the theme colours.

Nothing here is parsed as markup, so any text is safe once control characters are out of it.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

# Not component classes: Textual styles each of those anew whenever a class or the focus changes.
_ROLES = {
    # The text's style, and the theme's variables for its colour and for the tint behind it.
    "strong": (Style(bold=True), "", ""),
    "muted": (Style(), "quiet", ""),
    "accent": (Style(), "primary", ""),
    "good": (Style(), "success", ""),
    "warn": (Style(), "warning", ""),
    "bad": (Style(), "error", ""),
    "link": (Style(underline=True), "primary", ""),
    "code": (Style(), "secondary", ""),
    "match": (Style(bold=True), "accent", "accent"),
    "cursor": (Style(), "", "primary"),
}
STYLES = tuple(_ROLES)
_TINT = 0.14
_MIN_CUT = 16
_MIN_WRAP = 10


class Span(NamedTuple):
    """A piece of text in one style."""

    text: str
    style: str = ""
    """Any number of styles, separated by spaces."""
    target: str = ""
    """Makes the span a link."""
    keeps_end: bool = False
    """Shorten it in the middle, since names that start alike differ at their ends."""


class Line(NamedTuple):
    """One line on screen, with a left-aligned and a right-aligned part."""

    left: Sequence[Span]
    right: Sequence[Span] = ()
    fill: Span = Span(" ")
    """One character, repeated between the two."""


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in spans)


def wrap(text: str, width: int) -> list[str]:
    """By the cells that it takes on screen."""
    lines = Content(text).wrap(max(width, _MIN_WRAP)) if text.strip() else []
    return [line.plain.rstrip() for line in lines]


class Followed(Message):
    """A link was clicked, or chosen with the keyboard."""

    def __init__(self, target: str) -> None:
        super().__init__()
        self.target = target


class SpanView(ScrollView):
    """A widget that paints its own lines from spans."""

    def __init__(self) -> None:
        super().__init__()
        self._resolved: dict[str, Style] = {}
        self._base: Style | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Nothing here scrolls sideways, so ← and → are left to the owner.
        return action not in ("scroll_left", "scroll_right")

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._resolved = {}
        self._base = None

    @property
    def base(self) -> Style:
        """`rich_style`, which is too slow to work out again for every line."""
        if self._base is None:
            self._base = self.rich_style
        return self._base

    def resolve(self, names: str) -> Style:
        if names not in self._resolved:
            self._resolved[names] = sum(map(self._role, names.split()), Style())
        return self._resolved[names]

    def _role(self, name: str) -> Style:
        style, colour, tint = _ROLES[name]
        variables = self.app.theme_variables
        if colour in variables:
            style += Style.from_color(Color.parse(variables[colour]).rich_color)
        if tint in variables:
            tinted = self.background_colors[1] + Color.parse(variables[tint]).with_alpha(_TINT)
            style += Style.from_color(bgcolor=tinted.rich_color)
        return style

    def paint(self, line: Line, width: int, base: Style) -> Strip:
        """The right part keeps up to half of the width; the left is cut to fit."""
        right, right_width = self._fit(line.right, width // 2, base)
        left, left_width = self._fit(line.left, width - right_width - bool(right), base)
        gap = line.fill.text * (width - left_width - right_width)
        return Strip([*left, Segment(gap, base + self.resolve(line.fill.style)), *right], width)

    def _fit(self, spans: Sequence[Span], width: int, base: Style) -> tuple[list[Segment], int]:
        segments, used = [], 0
        for span in spans:
            if span.text:
                segments.append(Segment(span.text, base + self._span_style(span)))
                used += cell_len(span.text)
            if used > width:
                if width <= 0:
                    return [], 0
                room = width - used + cell_len(span.text)
                end = segments[-1]._replace(text=span.text[-room // 4 :] * span.keeps_end)
                end = end if room > _MIN_CUT else Segment("")
                cut = Segment.adjust_line_length(segments, width - 1 - end.cell_length)
                return [*cut, Segment("…", base + self.resolve("muted")), end], width
        return segments, used

    def _span_style(self, span: Span) -> Style:
        return (
            self.resolve(span.style) + link_style(span.target)
            if span.target
            else self.resolve(span.style)
        )

    def render_lines(self, crop: Region) -> list[Strip]:
        """An error is raised later in this widget. Raised here, it would end the whole screen."""
        try:
            return super().render_lines(crop)
        except Exception as error:
            self.call_later(_raise, error)
            return [Strip.blank(crop.width)] * crop.height

    def on_click(self, event: events.Click) -> None:
        if target := target_of(event.style):
            self.post_message(Followed(target))


def _raise(error: Exception) -> None:
    raise error


# A new style has its terminal codes worked out anew.
@lru_cache(maxsize=512)
def link_style(target: str) -> Style:
    return Style(meta={"target": target})


def target_of(style: Style | None) -> str:
    return str(style.meta.get("target", "")) if style else ""
