"""One line of text input."""

from textual.events import Paste
from textual.widgets import Input


class TakesText:
    """A field of several lines, into which the app types keys in the order that they came."""

    def type_text(self, text: str) -> None:
        raise NotImplementedError


class LineInput(Input):
    """An input whose cursor does not blink, and which joins pasted lines."""

    def on_mount(self) -> None:
        self.cursor_blink = False

    def on_paste(self, event: Paste) -> None:
        # Input would keep only the first line.
        event.prevent_default().stop()
        self.replace(" ".join(event.text.splitlines()), *self.selection)
