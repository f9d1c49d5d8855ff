"""Modal screens: pick a row, or read a text."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen

from .document import DocumentView
from .row_list import Row, RowList


class Dialog(ModalScreen[str]):
    """A modal with one list or text. It is dismissed with the chosen row's key, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "close")]

    def __init__(self, body: RowList | DocumentView, title: str, hint: str) -> None:
        super().__init__()
        self.body = body
        body.border_title = Content(title)
        body.border_subtitle = Content(hint)

    def compose(self) -> ComposeResult:
        yield self.body

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()


class Picker(Dialog):
    """A dialog for choosing one row."""

    # Not through the list's message, which could arrive after the next key.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "choose", priority=True)]

    def __init__(self, title: str, rows: Sequence[Row], hint: str) -> None:
        self._list, self._rows = RowList(), rows
        super().__init__(self._list, title, f"{hint} · esc close")

    def on_mount(self) -> None:
        self.replace(self._rows)

    def replace(self, rows: Sequence[Row]) -> None:
        self._list.styles.height = sum(len(row.lines) for row in rows) + 2
        self._list.show(rows)

    @on(Click)
    def _clicked(self, event: Click) -> None:
        if event.widget is self._list and self._list.clicked_key(event):
            self.action_choose()

    def action_choose(self) -> None:
        if self.is_active and self._list.key:
            self.dismiss(self._list.key)


class TextDialog(Dialog):
    """A dialog that shows scrolling text."""

    def __init__(
        self, title: str, blocks: Sequence[RenderableType], hint: str = "↑↓ scroll · esc close"
    ) -> None:
        self.document, self._blocks = DocumentView(), blocks
        super().__init__(self.document, title, hint)

    def on_mount(self) -> None:
        self.document.show(self._blocks)
