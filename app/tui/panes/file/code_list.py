"""The File view's list of lines. Only the lines in view are rendered."""

import time
from bisect import bisect_right
from collections.abc import Sequence

from textual.strip import Strip

from ....core.features.why.annotation import LineBlock
from ....core.model.entry import COMMENT
from ....core.system.text import shorten
from ....widgets.row_list import Row, RowList
from ....widgets.styled_text import Line, Span
from ...common.spans import SPACE, span, status_mark

_MAX_GUTTER = 58
_NAME_WIDTH = 9
_PAN_CELLS = 16
_UNITS = (("y", 31_557_600), ("mo", 2_629_800), ("d", 86_400), ("h", 3_600), ("m", 60))
_ONE_LINE = (Line(()),)


class CodeList(RowList):
    """The lines of a file, with a gutter of reasons. A row's key is its line number."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[LineBlock] = ()
        self._code: Sequence[Sequence[Span]] = ()
        self._panned = 0

    @property
    def line(self) -> int:
        return int(self.key or 0)

    def block_at(self, line: int) -> LineBlock | None:
        at = bisect_right(self.blocks, line, key=lambda block: block.first)
        return self.blocks[at - 1] if at and line <= self.blocks[at - 1].last else None

    def show_code(self, code: Sequence[Sequence[Span]], line: int, *, in_place: bool) -> None:
        self._code = code
        self.blocks, self._panned = (), self._panned * in_place
        rows = [Row(_ONE_LINE, str(at)) for at in range(1, len(code) + 1)]
        self.show(rows, str(min(line, len(code))), in_place=in_place)

    def show_colours(self, code: Sequence[Sequence[Span]]) -> None:
        self._code = code
        self.refresh()

    def show_blocks(self, blocks: Sequence[LineBlock]) -> None:
        self.blocks = blocks
        self.refresh()

    def pan(self, step: int) -> None:
        self._panned = max(self._panned + step * _PAN_CELLS, 0)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        line, width = y + self.scroll_offset.y + 1, self.scrollable_content_region.width
        if line > len(self._code):
            return Strip.blank(width, self.base)
        block, is_selected = self.block_at(line), line == self.line
        is_chosen = block is not None and block.first <= self.line <= block.last
        base = self.base + self.resolve("cursor") if is_selected else self.base
        gutter = min(width * 2 // 5, _MAX_GUTTER)
        # The reason of a block that began above stays in view.
        label = None
        if block and (block.first == line or not y):
            above = self.block_at(line - 1) if y else None
            continues = (
                above is not None and block.reason is not None and above.reason == block.reason
            )
            label = _label(block, gutter, is_chosen, continues)
        left, right, _ = label or Line(
            [Span("│" * bool(block), "accent" if is_chosen else "muted")]
        )
        marker = Span("▌" if is_selected else " ", "accent")
        number = Span(f" {line:>{len(str(len(self._code)))}} ", "accent" if is_chosen else "muted")
        code = Line([number, *_from(self._code[line - 1], self._panned)])
        return Strip.join(
            [
                self.paint(Line([marker, *left], right), gutter, base),
                self.paint(code, width - gutter, base),
            ]
        )


def _label(block: LineBlock, width: int, is_chosen: bool, continues: bool) -> Line:
    """If the reason above continues, only the commit is shown."""
    hit, commit = block.reason, block.blamed
    subject = span(commit.subject if commit else "no commit", "muted")
    left = [Span("· ", "muted"), subject]
    if continues:
        left = [Span("├ ", "accent" if is_chosen else "muted"), subject]
    elif hit:
        title = hit.gist if hit.kind == COMMENT and hit.gist else hit.title
        left = [status_mark(hit), SPACE, span(title, "strong" * is_chosen)]
    if not commit:
        return Line(left)
    name = shorten("".join(commit.author.split()[:1]), max(min(_NAME_WIDTH, width // 4), 1))
    return Line(left, [span(f"{name} {age(time.time() - commit.time):>4}", "muted")])


def age(seconds: float) -> str:
    return next((f"{seconds // size:.0f}{unit}" for unit, size in _UNITS if seconds >= size), "now")


def _from(spans: Sequence[Span], start: int) -> list[Span]:
    rest = []
    for one in spans:
        rest.append(one._replace(text=one.text[start:]) if start else one)
        start = max(start - len(one.text), 0)
    return rest
