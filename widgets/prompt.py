"""A dialog that asks for text, and keeps it until the owner has accepted it."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static, TextArea

from . import glyphs
from .line_input import LineInput


class PromptDialog(ModalScreen[None]):
    """Asks for text, and stays open with the error while `submit` rejects it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "cancel", priority=True),
        Binding("ctrl+s", "submit", "save", priority=True),
    ]

    def __init__(
        self,
        title: str,
        hint: str,
        submit: Callable[[str], Awaitable[str]],
        *,
        text: str = "",
        verb: str = "save",
    ) -> None:
        """`submit` returns what is wrong, or "". With `text` to start from, it takes many lines."""
        super().__init__()
        self._submit = submit
        self._field = TextArea(text, soft_wrap=True) if text else LineInput()
        self._remark = Static(Content(hint))
        self._frame = Vertical(self._field, self._remark)
        self._frame.border_title = Content(title)
        self._frame.border_subtitle = f"{'^s' if text else 'enter'} {verb} · esc cancel"

    def compose(self) -> ComposeResult:
        yield self._frame

    def on_mount(self) -> None:
        if isinstance(self._field, TextArea):
            self._field.action_cursor_line_end()

    @on(Input.Submitted)
    async def action_submit(self) -> None:
        if not self.is_active:
            return
        text = self._field.text if isinstance(self._field, TextArea) else self._field.value
        if fault := await self._submit(text):
            self._remark.add_class("fault").update(Content(glyphs.failure(fault)))
        elif self.is_active:
            self.dismiss()
