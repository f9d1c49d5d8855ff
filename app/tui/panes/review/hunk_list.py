"""The list of a change's lines, under a heading for each hunk."""

from collections import defaultdict

from ....core.features.review.findings import (
    ChangedRecord,
    ChangeHunk,
    ChangeReview,
    DiffLine,
    Finding,
)
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.row_list import Row, RowList
from ....widgets.styled_text import Line, Span
from ...common.spans import BLANK, SPACE, message, span, status_mark

_MAX_LINES = 400
_MAX_ROWS = 20_000
MAX_COLUMNS = 2_000
_MAX_MARKS = 5
_STYLES = {"+": "good", "-": "bad", " ": ""}


class HunkList(RowList):
    """A row's key is `HUNK:LINE`, with the line's place in its hunk, or 0 for the heading."""

    @property
    def position(self) -> tuple[int, int]:
        hunk, _, line = (self.key or "0:0").partition(":")
        return int(hunk), int(line)

    def show_review(
        self, review: ChangeReview, key: str, *, in_place: bool, column: int = 0
    ) -> None:
        """`column` is how far the code is scrolled to the right."""
        marks: dict[int, list[Span]] = defaultdict(list)
        entries: list[Finding | ChangedRecord] = [*review.findings, *review.records]
        for one in entries:
            for number in {spot.hunk for spot in one.spots}:
                marks[number].append(status_mark(one.hit))
        rows = [message(hint, "warn" if review.hunks else "muted") for hint in review.hints]
        for at, hunk in enumerate(review.hunks):
            room = _MAX_LINES * (len(rows) < _MAX_ROWS)
            rows += [*[BLANK] * bool(rows), *_rows(at, hunk, marks[at], room, column)]
        self.show(rows, key, in_place=in_place)

    def go_to(self, hunk: int) -> None:
        """Puts its heading at the top, so that as much of it shows as can."""
        self.show(self.rows, f"{hunk}:0", in_place=True)
        self._scroll(self._tops[self._cursor])
        self.post_message(self.Moved())


def _rows(at: int, hunk: ChangeHunk, marks: list[Span], room: int, column: int) -> list[Row]:
    place = span(f"{hunk.path}:{hunk.line}", "strong accent")._replace(keeps_end=True)
    count = Span(f" +{len(marks) - _MAX_MARKS:,}" * (len(marks) > _MAX_MARKS), "muted")
    heading = Line([glyphs.FILE, SPACE, place], [*marks[:_MAX_MARKS], count])
    shown = hunk.lines[:room]
    texts = [one.text[:MAX_COLUMNS].expandtabs(4) for one in shown]
    # The indentation that all lines share is left off, since the panel is narrow.
    indent = min((len(one) - len(one.lstrip(" ")) for one in texts if one.strip()), default=0)
    width = len(str(max((one.number for one in shown), default=0)))
    rows = [
        Row([_line(line, text[indent + column :], width)], f"{at}:{number}")
        for number, (line, text) in enumerate(zip(shown, texts, strict=True), 1)
    ]
    if more := len(hunk.lines) - len(shown):
        rows.append(message(f"and {counted(more, 'more line')}"))
    elif not shown:
        rows.append(message("The file changed, but has no changed lines to show."))
    return [Row([heading], f"{at}:0"), *rows]


def _line(line: DiffLine, text: str, width: int) -> Line:
    number = Span(f"{line.number:>{width}} ", "muted")
    return Line([number, Span(printable(f"{line.mark} {text}"), _STYLES[line.mark])])
