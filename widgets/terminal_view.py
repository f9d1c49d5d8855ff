"""The bottom of another terminal's screen."""

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from .styled_text import SpanView


class TerminalView(SpanView, can_focus=False):
    """Shows the last lines of a captured terminal screen, in its colours."""

    def __init__(self) -> None:
        super().__init__()
        self._screen = ""
        self._lines: list[Text] = []

    def show(self, screen: str) -> None:
        """Colours must be its only escape sequences. Runs of empty lines become one."""
        if screen != self._screen:
            lines = list(Text.from_ansi(screen).split())
            shown = [bool(line.plain.strip()) for line in lines]
            self._screen = screen
            self._lines = [
                n for at, n in enumerate(lines) if shown[at] or any(shown[at + 1 : at + 2])
            ]
            self.refresh()

    def render_line(self, y: int) -> Strip:
        at = y + max(len(self._lines) - self.size.height, 0)
        segments = self._lines[at].render(self.app.console) if at < len(self._lines) else ()
        line = Strip(Segment(text, self.base + _own(style)) for text, style, _ in segments)
        return line.adjust_cell_length(self.size.width, self.base)


def _own(style: Style | None) -> Style:
    """Without the other terminal's default colours, which would be painted as black and grey."""
    style = style or Style()
    colours = (None if one and one.is_default else one for one in (style.color, style.bgcolor))
    return style.without_color + Style.from_color(*colours)
