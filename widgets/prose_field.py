"""A field for several paragraphs."""

import re

from textual.events import Paste
from textual.widgets import TextArea

from .line_input import TakesText

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class ProseField(TextArea, TakesText):
    """Text that wraps, and that keeps its line breaks when it is typed or pasted."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        super().__init__(text, placeholder=placeholder, highlight_cursor_line=False, compact=True)

    def on_mount(self) -> None:
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, text: str) -> None:
        self.replace(_cleaned(text), (0, 0), self.document.end)

    def type_text(self, text: str) -> None:
        self.replace(_cleaned(text), *self.selection, maintain_selection_offset=False)

    def on_paste(self, event: Paste) -> None:
        event.prevent_default().stop()
        self.type_text(event.text)

    def step(self, rows: int) -> bool:
        """Moves the cursor up or down. False if it is at that edge already."""
        at, navigator = self.cursor_location, self.navigator
        if rows < 0 and not navigator.is_first_wrapped_line(at):
            self.action_cursor_up()
        elif rows > 0 and not navigator.is_last_wrapped_line(at):
            self.action_cursor_down()
        return at != self.cursor_location


def _cleaned(text: str) -> str:
    return _CONTROL.sub("", "\n".join(re.split(r"\r\n?", text)))
