"""What stands in for a pane after an error in it."""

from textual import on
from textual.app import ComposeResult

from ...widgets.ink import Line, Span
from ...widgets.row_list import Row, RowList
from ..places import Place
from ..spans import BLANK, message
from .pane import Go, Pane, PaneServices


class FailedPane(Pane):
    def __init__(self, kit: PaneServices, name: str, error: str) -> None:
        super().__init__(kit, RowList())
        self._place, self._error = Place(name), error

    def compose(self) -> ComposeResult:
        self.list.border_title = f"{self._place.pane.capitalize()} failed"
        yield self.list

    @property
    def place(self) -> Place:
        return self._place

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        told = [message(self._error, "bad"), message("The other panes still work.")]
        self.list.show(
            [BLANK, *told, BLANK, Row([Line([Span("Open it again", "strong")])], "open")]
        )

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.post_message(Go(self._place))
