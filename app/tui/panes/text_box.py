"""The one-line box at the top of a pane."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive

from ...widgets.line_input import LineInput
from .pane import Pane


class TextBox(LineInput):
    """An input in which Enter runs the pane's `action_submit`, and Esc returns to its list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pane('submit')", "go to results"),
        Binding("escape", "pane('leave')", "leave"),
    ]

    # Input lays the whole screen out again whenever its text grows. This box never changes size.
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, title: str, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False, classes="panel")
        self.border_title = title

    def start_typing(self) -> None:
        self.screen.set_focus(self)
        self.select_all()

    async def action_pane(self, action: str) -> None:
        await self.query_ancestor(Pane).run_action(action)
