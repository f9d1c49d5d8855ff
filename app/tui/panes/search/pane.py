"""The Search pane."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ....core import actions
from ....core.index.query import NEEDS_A_PERSON, has_part, toggle_part
from ....widgets.dialogs import Picker
from ....widgets.row_list import Row, RowList
from ... import keys
from ...jobs import OPENS_A_DIALOG, Latest
from ...monitor import Condition
from ...places import Place, split_target
from ...reader import load_topic
from ..pane import Go, Kit
from .answers import Answers
from .code_queries import CHANGES
from .rows import REASONS, filter_rows

_FILTERED_BY_PICKER = ("status", "type", "evidence", "member")

_NO_ENTRIES = (
    "This pane searches the recorded reasons behind the code: Keep the Why entries, architecture "
    "decision records, or failing those any Markdown.",
    "This folder has none. Whatever is added appears here as soon as it is saved.",
)
_FIRST_STEPS = {"init": "Start recording reasons here", "new": "Record the first entry"}
_STEPS_WITHOUT_HITS = {"type": "Ask in other words", "new": "Record the missing reason"}
_NO_HITS = (
    'Any word may match, but a "phrase" and every filter must.',
    "Try fewer filters or other words, or empty the box to browse by topic.",
)


class SearchPane(Answers):
    ACTIONS = actions.SEARCH
    HINTED = ("type", "graph", "code", "back", "topic", "resolve", "new", "filter", "edit", "copy")
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(ACTIONS),
        # Reached only from the box: the list and the reader bind these keys themselves.
        Binding("up", "steer('move', -1)", show=False),
        Binding("down", "steer('move', 1)", show=False),
        Binding("pageup", "steer('page', -1)", show=False),
        Binding("pagedown", "steer('page', 1)", show=False),
    ]

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._hinted: Sequence[str] = ()
        self._filters = Latest(self, OPENS_A_DIALOG, self._offer_filters, self._failed)

    def compose(self) -> ComposeResult:
        yield self.box
        yield from super().compose()

    @property
    def place(self) -> Place:
        return Place("search", self.box.value, self.list.key)

    @property
    def entry(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind == "entry" else ""

    @property
    def topic(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind == "topic" else ""

    @property
    def _is_project_empty(self) -> bool:
        indexed = self.monitor.condition.indexed
        return indexed is not None and not indexed.entries

    def hinted(self) -> Sequence[str]:
        is_queue = has_part(self.listing.query, NEEDS_A_PERSON)
        hinted = ("type", "back", "new", "filter") if self.topic else self.HINTED
        return tuple(dict.fromkeys(("resolve",) * is_queue + hinted))

    def invite_typing(self) -> None:
        self.box.start_typing()

    def board_changed(self) -> None:
        if self.topic:
            self.read_selection()

    def condition_changed(self, before: Condition) -> None:
        """Reasons also depend on files that hold no entries."""
        if self._is_project_empty and not (before.indexed or self.box.value):
            self.action_leave()  # There is nothing to search, and the first steps are keys.
        if self.listing.stage == REASONS and before.looks != self.monitor.condition.looks:
            self.reload()
        else:
            super().condition_changed(before)

    def read_selection(self, *, after: float = 0.0) -> None:
        if self._hinted != (hinted := self.hinted()):
            self._hinted = hinted
            self.refresh_bindings()
        if self.entry:
            self.read_entry(self.listing.marks, after)
        elif self.topic:
            load = partial(load_topic, self.monitor, self.profiles.board, self.topic)
            self.reader.open(self.list.key, load, after=after)
        elif self.listing.notice:
            self.read_notice("Why", *self.listing.notice)
        elif self.listing.query.strip() and not self._is_project_empty:
            self.read_notice("Search", *_NO_HITS, steps=_STEPS_WITHOUT_HITS)
        else:
            self.read_notice("Search", *_NO_ENTRIES, steps=_FIRST_STEPS)

    async def action_submit(self) -> None:
        self.action_leave()
        await self.settled()
        if split_target(self.list.key)[0] == "query":
            self.list.action_choose()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        kind, value = split_target(event.key)
        if kind == "topic" and not self.listing.query.strip():
            self._toggled ^= {value}
            self.reload()
        elif kind == "query":
            self.post_message(Go(Place("search", value)))
        else:
            self.wanted_row = event.key
            self.give_focus(self.reader)

    async def action_steer(self, action: str, step: int) -> None:
        await self.settled()
        await self.list.run_action(f"{action}({step})")

    def action_changes(self) -> None:
        self.post_message(Go(Place("search", CHANGES)))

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
                self.post_message(Go(Place("search", toggle_part(self.box.value, chosen))))

        if self.screen.is_active:
            self.app.push_screen(Picker("Filter", rows, "enter add or remove"), apply)
