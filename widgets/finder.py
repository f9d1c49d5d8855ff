"""A dialog that lists what matches a text, as it is typed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Input

from .line_input import LineInput
from .row_list import Row, RowList


class Finder(ModalScreen[str]):
    """A text box above its results. It is dismissed with the chosen row's key, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "close"),
        Binding("enter", "steer('choose')", "choose", priority=True),
        Binding("up", "steer('move(-1)')", "previous row"),
        Binding("down", "steer('move(1)')", "next row"),
        Binding("pageup", "steer('page(-1)')", "previous page"),
        Binding("pagedown", "steer('page(1)')", "next page"),
    ]

    def __init__(
        self, title: str, placeholder: str, search: Callable[[str], Awaitable[Sequence[Row]]]
    ) -> None:
        super().__init__()
        self.box, self.list = LineInput(placeholder=placeholder), RowList()
        self.list.can_focus = False
        self._title, self._search = title, search
        self._answered: str | None = None
        self._lock = asyncio.Lock()

    def compose(self) -> ComposeResult:
        frame = Vertical(self.box, self.list)
        frame.border_title = Content(self._title)
        frame.border_subtitle = "↑↓ move · enter choose · esc close"
        yield frame

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self._typed()

    @on(Input.Changed)
    def _typed(self) -> None:
        self.run_worker(self._catch_up)  # type: ignore[arg-type]

    async def _catch_up(self) -> None:
        async with self._lock:
            while (text := self.box.value) != self._answered:
                self.list.show(await self._search(text))
                self._answered = text

    async def action_steer(self, action: str) -> None:
        """A key acts on the rows for all that was typed before it."""
        await self._catch_up()
        await self.list.run_action(action)

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()
        elif event.widget is self.list and self.list.clicked_key(event):
            self.list.action_choose()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        if self.is_active:
            self.dismiss(event.key)
