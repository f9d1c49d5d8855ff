"""The placeholder for a pane that raised an error."""

from textual import on

from ...widgets.row_list import Row, RowList
from ...widgets.styled_text import Line, Span
from ..common.places import Place
from ..common.spans import BLANK, message
from ..specs.pane_spec import PaneSpec
from ..specs.table import PANES
from .pane import Go, Pane, PaneServices


class FailedPane(Pane):
    """Shows the error, and offers to open the pane again."""

    def __init__(self, services: PaneServices, name: str, error: str) -> None:
        super().__init__(services)
        self._place, self._error = Place(name), error
        self.list.border_title = f"{self.spec.title} failed"

    @property
    def spec(self) -> PaneSpec:
        return PANES[self._place.pane]._replace(actions=(), footer="")

    @property
    def place(self) -> Place:
        return self._place

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        lines = [message(self._error, "bad"), message("The other panes still work.")]
        self.list.show(
            [BLANK, *lines, BLANK, Row([Line([Span("Open it again", "strong")])], "open")]
        )

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.post_message(Go(self._place))
