"""A few lines that ask for attention. It cannot have the focus, so it never takes a key."""

from collections.abc import Sequence

from textual.strip import Strip

from .styled_text import Line, SpanView


class Banner(SpanView, can_focus=False):
    lines: Sequence[Line] = ()

    def show(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.display = bool(lines)
            self.styles.height = len(lines)
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else Line(())
        return self.paint(line, self.size.width, self.base)
