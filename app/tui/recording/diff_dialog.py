"""A planned change as a diff, to write or to go back from."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from textual.binding import Binding, BindingType
from textual.events import Click

from ...core.features.records.plan import CONTEXT_LINES, RecordPlan
from ...core.system.text import counted, printable, shorten
from ...widgets import glyphs
from ...widgets.dialogs import TextDialog
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common.jobs import DebouncedWorker
from ..common.spans import span

WRITTEN = "written"

_STYLES = {"+": "good", "-": "bad", "@": "muted"}
_MAX_TITLE = 64


def diff_blocks(change: RecordPlan) -> list[RenderableType]:
    """Slow on a large file. The sign has a column of its own, so that a line can wrap beside it."""
    blocks: list[RenderableType] = [
        paragraph(span(glyphs.warning(note), "warn")) for note in change.notes
    ]
    if len(change.edits) > 1:
        blocks.append(paragraph(span(" · ".join(edit.path for edit in change.edits), "muted")))
    for edit in change.edits:
        blocks += [paragraph()] * bool(blocks)
        blocks.append(paragraph(span(f"{edit.action} {edit.path}", "strong accent")))
        rows = []
        for line in edit.diff(CONTEXT_LINES):
            style = _STYLES.get(line[0], "")
            sign, text = ("", line) if line[0] == "@" else (line[0], line[1:])
            rows.append((Span(sign, style), [Span(printable(text), style)]))
        blocks.append(columns(rows))
    return blocks


class DiffDialog(TextDialog):
    """Shows a diff, and writes it on Enter. It is dismissed with WRITTEN, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "write", "write", priority=True)]

    def __init__(
        self, change: RecordPlan, blocks: list[RenderableType], write: Callable[[], None]
    ) -> None:
        title = printable(shorten(change.summary[:1].upper() + change.summary[1:], _MAX_TITLE))
        hint = f"↑↓ scroll · enter write {counted(len(change.edits), 'file')} · esc back"
        super().__init__(title, blocks, hint)
        self._diff, self._write = blocks, write
        self._writes = DebouncedWorker[None](self, "write", lambda _: self._close(), self._refused)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # A second enter, meant for the form, must not write what nobody has seen.
        is_unseen = action == "write" and not self.document.text
        return not (is_unseen or (self._writes.is_running and action in ("write", "dismiss")))

    def on_click(self, event: Click) -> None:
        if self._writes.is_running:
            event.prevent_default()

    def action_write(self) -> None:
        self._writes.request(self._write)

    def _close(self) -> None:
        if self.is_active:
            self.dismiss(WRITTEN)

    def _refused(self, fault: str) -> None:
        self.document.border_subtitle = "esc back, then enter for a fresh diff"
        self.document.show(
            [paragraph(span(glyphs.failure(fault), "strong bad")), paragraph(), *self._diff]
        )
