"""The keys, links and picker that put a filter in the box, or take it out."""

from textual import on
from textual.content import Content

from ....core.index.query import filter_text, has_part, parse_query, toggle_part
from ....core.model.entry import COMMENT, COMMIT, NOTE, RECORD
from ....widgets.dialogs import Picker
from ....widgets.row_list import Row, RowList
from ....widgets.styled_text import Followed
from ...common import keys
from ...common.jobs import OPENS_A_DIALOG, DebouncedWorker
from ...common.places import Place, split_target, target
from ..pane import Go, PaneServices
from .query_pane import QueryPane
from .rows import REASONS, filter_rows, folder_filter

_FILTERED_BY_PICKER = ("status", "type", "evidence", "author", "member")
_SOURCE_KEYS = {"records": RECORD, "notes": NOTE, "comments": COMMENT, "commits": COMMIT}
_EDGE_CELLS = 6
_SINGULAR = {name: name.removesuffix("s") for name in _SOURCE_KEYS}
_STRIPS: tuple[tuple[str, dict[str, str]], ...] = (
    ("  ", {}),
    (" ", _SINGULAR),
    (" ", _SINGULAR | {"records": "rec", "folder": "dir"}),
)
"""The gap between the keys and their shorter names, widest first."""


class FilteringPane(QueryPane):
    """The part of the Search pane that narrows its hits."""

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._drawn_for: tuple[dict[str, bool], int] | None = None
        self._filters = DebouncedWorker(self, OPENS_A_DIALOG, self._offer_filters, self._failed)

    def draw_filter_keys(self) -> None:
        """On the list's lower edge, since the footer has no room for them."""
        query, room = self.listing.query, self.list.outer_size.width - _EDGE_CELLS
        is_on = {name: has_part(query, f"type:{kind}") for name, kind in _SOURCE_KEYS.items()}
        is_on["folder"] = bool(_folder_in(query))
        if (is_on, room) == self._drawn_for:
            return
        self._drawn_for = is_on, room
        strips = [_key_strip(is_on, gap, short) for gap, short in _STRIPS]
        labelled = [Content("show only: ") + strips[0]] if strips[0] else []
        fitting = (one for one in (*labelled, *strips) if one.cell_length <= room)
        self.list.border_subtitle = next(fitting, strips[-1])

    @on(RowList.Rewrapped)
    def _list_resized(self) -> None:
        self.draw_filter_keys()

    def action_source(self, kind: str) -> None:
        self._toggle(filter_text("type", kind))

    async def action_folder(self) -> None:
        if part := _folder_in(self.box.value):
            self._toggle(part, keeps_row=True)
        elif not self.entry:
            self.tell("Select a hit first, to search in its folder.")
        elif (hit := await self.selected_hit()).commit:
            self.tell("A commit has no folder. To find commits by folder, try type:commit path:src")
        else:
            self._toggle(folder_filter(hit), keeps_row=True)

    @on(Followed)
    def _followed(self, event: Followed) -> None:
        kind, part = split_target(event.target)
        if kind == "filter":
            event.stop()
            self._toggle(part)

    def _toggle(self, part: str, *, keeps_row: bool = False) -> None:
        """A question about code takes no filter, so the filter takes its place."""
        query = "" if self.listing.stage == REASONS else self.box.value
        row = target("entry", self.entry) if keeps_row and self.entry else ""
        self.post_message(Go(Place("search", toggle_part(query, part), row)))

    def action_filter(self) -> None:
        query, workspace = self.box.value, self.workspace
        self._filters.request(
            lambda: filter_rows(
                query, {f: workspace.index.field_values(f) for f in _FILTERED_BY_PICKER}
            )
        )

    def _offer_filters(self, rows: list[Row]) -> None:
        def apply(chosen: str | None) -> None:
            if chosen:
                self._toggle(chosen)

        if self.screen.is_active:
            self.app.push_screen(Picker("Filter", rows, "enter add or remove"), apply)


def _key_strip(is_on: dict[str, bool], gap: str, short: dict[str, str]) -> Content:
    return Content(gap).join(
        Content.assemble(
            (keys.key(name), "bold $primary"), " ", (short.get(name, name), "reverse" * is_on[name])
        )
        for name in is_on
        if keys.own_key(name)
    )


def _folder_in(query: str) -> str:
    """The query's filter by path, or empty."""
    paths = (one for one in parse_query(query).filters if one.field == "path")
    parts = (filter_text("path", one.value) for one in paths)
    return next((part for part in parts if has_part(query, part)), "")
