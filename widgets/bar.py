"""One line of spans, such as the tabs or the status bar."""

from textual.strip import Strip

from .styled_text import Line, SpanView


class Bar(SpanView, can_focus=False):
    line = Line(())

    def show(self, line: Line) -> None:
        if line != self.line:
            self.line = line
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return self.paint(self.line, self.size.width, self.base)
