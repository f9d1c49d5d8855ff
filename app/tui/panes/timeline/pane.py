"""The Timeline view."""

import asyncio
from functools import partial

from textual import on
from textual.content import Content

from ....core.features.timeline.events import Timeline, TimelineEvent
from ....core.features.timeline.selection import select
from ....core.features.timeline.timeline import MIN_WORDS, timeline
from ....core.model.entry import COMMIT, RECORD
from ....core.system.text import counted, printable
from ....widgets.finder import Finder
from ....widgets.row_list import Row, RowList
from ...common.jobs import DebouncedWorker
from ...common.places import Place, target
from ...common.spans import BLANK, message
from ...monitors.project import ProjectState
from ...specs.actions import Action
from ..pane import Go, PaneServices
from ..reading import ReadingPane
from .filters import AUTHOR, SOURCE, Filters, filter_rows, selection_of, toggled
from .pages import event_page, totals_page
from .rows import TOTALS, EventList, event_list
from .spec import SPEC

_PURPOSE = (
    "The timeline lists what was decided, superseded and reverted, when and by whom.",
    f"It shows changes to records, and commits that give a reason in {MIN_WORDS} words or more.",
)


class TimelinePane(ReadingPane):
    """The project's events, newest first, with the selected one in the reader."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._filters: Filters = ()
        self._whole: tuple[tuple[str, str], Timeline] | None = None
        """With the state of the project that it is of."""
        self._list = EventList()
        self._keep_view = False
        self._lists = DebouncedWorker(self, "timeline", self._listed, self._failed)

    def on_mount(self) -> None:
        self.list.border_title = "Timeline"
        self.list.show([BLANK, message("Reading the history …")])

    @property
    def place(self) -> Place:
        return Place("timeline", "", self.list.key or self.wanted_row, self._filters)

    @property
    def _event(self) -> TimelineEvent | None:
        return self._list.events.get(self.list.key)

    @property
    def entry(self) -> str:
        return (event.subject.id or event.origin.commit) if (event := self._event) else ""

    def go(self, place: Place) -> None:
        self._filters = self._filters if place.filters is None else place.filters
        self.wanted_row, self._keep_view = place.row, False
        self._lists.request(partial(self._load, self._filters))

    def reload(self) -> None:
        self._keep_view = self._keep_view or not self._lists.is_running
        self._lists.request(partial(self._load, self._filters))

    def project_changed(self, before: ProjectState) -> None:
        """A commit dates what was uncommitted, even where commits are not indexed."""
        if before.commit != self.monitor.state.commit:
            self.reload()
        else:
            super().project_changed(before)

    async def settled(self) -> None:
        await self._lists.settled()

    def applies(self, action: Action) -> bool:
        if action.name == "promote":
            return self._event is not None and self._event.source == COMMIT
        return action.name != "author" or self._event is not None

    def _load(self, filters: Filters) -> EventList:
        index = self.workspace.index
        state = (index.key, self.monitor.state.commit) if not index.is_partial else ("", "")
        if not (self._whole and self._whole[0] == state and any(state)):
            self._whole = state, timeline(self.workspace)
        root = self.workspace.project.root
        return event_list(*select(root, self._whole[1], selection_of(filters)))

    def _listed(self, found: EventList) -> None:
        self._list = found
        title = ["Timeline", counted(len(found.events), "event"), " ".join(self._filters)]
        self.list.border_title = Content(printable(" · ".join(filter(None, title))))
        self.list.show(found.rows, self.wanted_row, in_place=self._keep_view)
        self.read_selection()

    def _failed(self, error: str) -> None:
        self._listed(EventList([BLANK, message(error, "bad")]))

    def read_selection(self, *, after: float = 0.0) -> None:
        self.refresh_bindings()
        if event := self._event:
            load = partial(event_page, self.workspace, event, self.monitor.state.problems)
            self.reader.open(self.list.key, load, after=after)
        elif self.list.key == TOTALS:
            self.reader.open(TOTALS, partial(totals_page, self._list.authors), after=after)
        else:
            steps = {"filter": "Change the filters"} if self._filters else {"new": "Add a record"}
            self.read_notice("Timeline", *_PURPOSE, steps=steps)

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.give_focus(self.reader)

    def action_filter(self) -> None:
        async def look(typed: str) -> list[Row]:
            events = self._whole[1].events if self._whole else []
            return await asyncio.to_thread(filter_rows, events, self._filters, typed)

        hint = "An author, a topic, a day or a revision"
        self.app.push_screen(Finder("Filter the timeline", hint, look), self._toggle)

    def _toggle(self, chosen: str | None) -> None:
        if chosen:
            row = self.list.key if self._event else ""
            self.post_message(Go(Place("timeline", "", row, toggled(self._filters, chosen))))

    def action_records(self) -> None:
        self._toggle(target(SOURCE, RECORD))

    def action_author(self) -> None:
        if self._event and self._event.origin.author:
            self._toggle(target(AUTHOR, self._event.origin.author))
        else:
            self.tell("Select an event that has an author first.")
