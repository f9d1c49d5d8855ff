"""Fixed lines of spans, such as the tabs, the status bar or a banner."""

from textual.strip import Strip

from .styled_text import Line, SpanView


class Bar(SpanView, can_focus=False):
    """As tall as its lines, and hidden without any. It never takes the focus or a key."""

    lines: tuple[Line, ...] = (Line(()),)

    def show(self, *lines: Line) -> None:
        if len(lines) != len(self.lines):
            self.display, self.styles.height = bool(lines), len(lines)
        if lines != self.lines:
            self.lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else Line(())
        return self.paint(line, self.size.width, self.base)
