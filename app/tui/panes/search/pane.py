"""The Search pane."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ....core.index.query import REVIEW_QUERY, has_part
from ....core.model.entry import COMMENT, COMMIT, HANDOFF, NOTE, RECORD
from ....widgets.document import DocumentView
from ....widgets.row_list import RowList
from ....widgets.styled_text import Followed
from ...common.places import Place, review_place, split_target
from ...common.spans import has_topic
from ...monitors.profiles import ProfileSnapshot
from ...monitors.project import ProjectMonitor, ProjectState
from ...monitors.waiting import queues
from ...pages.page import Page
from ..pane import Go, PaneServices
from . import home, home_pages
from .code_queries import CHANGES, WHY
from .filtering import FilteringPane
from .rows import REASONS
from .spec import SPEC

_ENTRY_ACTIONS = ("promote", "edit", "resolve", "graph", "code", "topic", "copy")
# What the footer leaves out for each kind of entry.
_HIDDEN_FOR = {
    RECORD: ("promote",),
    HANDOFF: ("promote",),
    NOTE: ("graph", "topic", "resolve"),
    COMMENT: ("graph", "topic", "resolve", "code"),
    COMMIT: ("graph", "topic", "resolve", "edit"),
}

_NO_ENTRIES = (
    "This pane searches the reasons behind the code: decision records, documents, comments and "
    "commit messages.",
    "This folder has none. Whatever is added appears here as soon as it is saved.",
)
_FIRST_STEPS = {
    "init": "Set up this repository for writing records",
    "new": "Write the first record",
}
_STEPS_WITHOUT_HITS = {
    "type": "Search with other words",
    "new": "Write down the missing reason as a record",
}
_STILL_READING = (
    "The repository is being indexed for the first time. You can search already, and more hits "
    "will appear."
)
_NO_HITS = (
    'Any word may match, but a "phrase" and every filter must.',
    "Try fewer filters or other words, or empty the box to browse.",
)


def _load_topic(monitor: ProjectMonitor, snapshot: ProfileSnapshot, name: str) -> Page:
    from .topic_page import topic_page

    return topic_page(monitor.handoff_store, snapshot, name)


class SearchPane(FilteringPane):
    """A query box, its hits, and a reader. With an empty box it is the home screen."""

    SPEC = SPEC
    BINDINGS: ClassVar[list[BindingType]] = [
        # Reached only from the box: the list and the reader bind these keys themselves.
        Binding("up", "steer('move', -1)", show=False),
        Binding("down", "steer('move', 1)", show=False),
        Binding("pageup", "steer('page', -1)", show=False),
        Binding("pagedown", "steer('page', 1)", show=False),
    ]

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._footer: Sequence[str] = ()
        self._waiting = queues(self.monitor.state, self.profiles.snapshot)

    def compose(self) -> ComposeResult:
        yield self.box
        yield from super().compose()

    @property
    def place(self) -> Place:
        is_untouched = self.is_home and not self.wanted_row
        return Place("search", self.box.value, "" if is_untouched else self.list.key)

    @property
    def entry(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind in ("entry", home.NEW) else ""

    @property
    def entry_to_follow(self) -> str:
        """Not what the first screen happens to start on, nor what can have no links."""
        hit = self.reader.page.hit
        is_unlinked = hit and hit.id == self.entry and not (has_topic(hit) or hit.successor)
        return "" if is_unlinked or split_target(self.list.key)[0] == home.NEW else self.entry

    @property
    def code(self) -> str:
        asked = self.listing.query.strip().removeprefix(WHY).strip()
        return asked if self.listing.stage == REASONS else ""

    @property
    def topic(self) -> str:
        kind, value = split_target(self.list.key)
        return value if kind == "topic" else ""

    @property
    def _is_project_empty(self) -> bool:
        indexed = self.monitor.state.indexed
        return indexed is not None and not indexed.entries

    def footer(self) -> Sequence[str]:
        hit = self.reader.page.hit if self.entry else None
        hidden = set(_HIDDEN_FOR[hit.kind] if hit else _ENTRY_ACTIONS)
        if not (self.listing.first_row or (hit and hit.kind in (COMMENT, NOTE))):
            hidden.add("file")
        if not self.is_home:
            hidden.add("timeline")
        if len(self.reader.matches) < 2:
            hidden.add("next-match")
        stale = hit.stale if hit else ()
        first = ["new-names"] * any(one.renamed_to for one in stale)
        if stale or has_part(self.listing.query, REVIEW_QUERY):
            first += ["still-holds"] * bool(hit and hit.kind == RECORD) + ["resolve"]
        return [
            name for name in dict.fromkeys([*first, *SPEC.footer.split()]) if name not in hidden
        ]

    def invite_typing(self) -> None:
        self.box.start_typing()

    def profiles_changed(self) -> None:
        if not self._waiting_changed() and self.topic:
            self.read_selection()

    def _waiting_changed(self) -> bool:
        before, self._waiting = self._waiting, queues(self.monitor.state, self.profiles.snapshot)
        if is_changed := self.is_home and before != self._waiting:
            self.reload()
        return is_changed

    def project_changed(self, before: ProjectState) -> None:
        """Reasons also depend on files that hold no entries."""
        if self._is_project_empty and not (before.indexed or self.box.value):
            self.action_leave()  # There is nothing to search, and the first steps are keys.
        now = self.monitor.state
        has_begun = now.progress and not before.progress
        if has_begun or (self.listing.stage == REASONS and before.checks != now.checks):
            self.reload()
        elif not self._waiting_changed():
            super().project_changed(before)

    @on(DocumentView.Matched)
    def _update_footer(self) -> None:
        if self._footer != (footer := self.footer()):
            self._footer = footer
            self.refresh_bindings()

    def read_selection(self, *, after: float = 0.0) -> None:
        self._update_footer()
        self.draw_filter_keys()
        self.set_class(self.is_home, "-home")
        if self.entry:
            self.read_entry(self.listing.marks, after)
        elif self.topic:
            load = partial(_load_topic, self.monitor, self.profiles.snapshot, self.topic)
            self.reader.open(self.list.key, load, after=after)
        elif self.is_home and self.list.key:
            load = partial(
                home_pages.page, self.workspace, self.list.key, self.extras, self._waiting
            )
            self.reader.open(self.list.key, load, after=after)
        elif self.listing.is_partial:
            self.read_notice("Search", _STILL_READING)
        elif self.listing.notice:
            self.read_notice("Reasons for code", *self.listing.notice)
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
            self.wanted_row = event.key
            self.reload()
        elif kind == "query":
            self.post_message(Go(Place("search", value)))
        elif kind == home.SOURCE:
            self.post_message(Go(Place("search", f"type:{value} ")))
        elif kind in ("queue", "action", "file"):
            self.post_message(Followed(event.key))
        else:
            self.wanted_row = event.key
            self.give_focus(self.reader)

    async def action_steer(self, action: str, step: int) -> None:
        await self.settled()
        await self.list.run_action(f"{action}({step})")

    def action_changes(self) -> None:
        word, _, rev = self.place.subject.strip().partition(" ")
        self.post_message(Go(review_place(rev.strip() * (word == CHANGES))))

    async def action_match(self, step: int) -> None:
        await self.reader.settled()
        if self.reader.matches:
            self.reader.step_match(step)
        else:
            self.tell("No word of the query occurs in this text.")
