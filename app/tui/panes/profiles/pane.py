"""The Profiles pane."""

import time
from collections.abc import Sequence
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from ....core.features.profiles.policy import TopicStatus
from ....core.model.labels import topic_name
from ....core.system.errors import BadInput
from ....core.system.text import counted
from ....core.system.tmux import LEAVE_KEY
from ....widgets.row_list import Row, RowList
from ....widgets.terminal_view import TerminalView
from ...common import keys
from ...common.jobs import DebouncedWorker
from ...common.places import Place
from ...common.spans import BLANK, message
from ...specs.actions import Action
from ..pane import PaneServices
from ..reading import ReadingPane
from ..text_box import TextBox
from . import pages, work_pages
from .actions import TopicActions, ask_for_topic, choose_mode
from .figures import FigureFollower
from .rows import topic_key, topic_rows
from .spec import SPEC
from .work_actions import WorkActions

_SCREEN_SECONDS = 0.4
_AGE_SECONDS = 15
# Passing over a topic in the list is not looking at its screen.
_READING_SECONDS = 0.7
_EXAMPLE = '"use codex here", "think hard"'


class ProfilesPane(ReadingPane):
    """Lists the topics, and shows the selected one's profile and its agent's screen."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self.box = TextBox("Request", f"Press {keys.key('type')} to type a request: {_EXAMPLE}")
        self.terminal = TerminalView().add_class("panel")
        self.terminal.border_title = "The agent's screen"
        self.terminal.border_subtitle = Content(
            f"{keys.key('attach')} attach · {LEAVE_KEY} comes back"
        )
        self._project_topics: list[str] = []
        self._visited: dict[str, None] = {}
        self._names: dict[str, str] = {}
        self._page = "topic"
        self._selected_at = time.monotonic()
        self._figures = FigureFollower(self, self.profiles, self._draw)
        self._reviewed: object = None
        self._listings = DebouncedWorker(self, "topics", self._listed, lambda _: self._listed([]))
        self._screens = DebouncedWorker(self, "screen", self.terminal.show, self.terminal.show)
        self._looks = DebouncedWorker[None](
            self, "look", lambda _: self.profiles.refresh(), lambda _: None
        )

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.list
        yield Vertical(self.reader, self.terminal)

    def on_mount(self) -> None:
        self._screen_timer = self.set_interval(_SCREEN_SECONDS, self._follow_screen, pause=True)
        self.set_interval(_AGE_SECONDS, self._keep_up)

    def _keep_up(self) -> None:
        if self.display:
            self.profiles_changed()

    @property
    def status(self) -> TopicStatus | None:
        overview, name = self.profiles.snapshot.overview, self._names.get(self.list.key)
        return (
            overview.status_of(name, self.profiles.controller.clock())
            if overview and name
            else None
        )

    @property
    def place(self) -> Place:
        return Place("profiles", self._names.get(self.list.key, ""))

    @property
    def topic(self) -> str:
        return self.place.subject

    def go(self, place: Place) -> None:
        if place.subject:
            self._visited[place.subject] = None
            self.wanted_row = topic_key(place.subject)
        self.reload()

    def reload(self) -> None:
        self.profiles.refresh()
        self._listings.request(lambda: [topic.name for topic in self.workspace.index.topics()])
        self._reviewed = None
        self._figures.measure(again=self.topic)
        self._draw()

    async def settled(self) -> None:
        await self._listings.settled()
        await self._figures.settled()

    def _listed(self, names: list[str]) -> None:
        self._project_topics = names
        self._draw()

    def profiles_changed(self) -> None:
        self._figures.measure()
        self._draw()

    @on(RowList.Rewrapped)
    def _draw(self) -> None:
        snapshot = self.profiles.snapshot
        if snapshot.overview is None:
            error = snapshot.error or self.monitor.state.error
            self.list.show([BLANK, message("Cannot be read." if error else "Reading …")])
            self.remove_class("-live")
            self.read_notice("Profiles", error)
            return
        others = [*self._visited, *filter(_is_topic_name, self._project_topics)]
        names = [*others, *(status.topic.name for status in snapshot.statuses)]
        self._names = {topic_key(name): name for name in names}
        rows = topic_rows(snapshot.statuses, others, self._figures.by_topic, self.list.text_width)
        rows = rows or [BLANK, message("No topics yet.", "strong")]
        running = sum(status.is_running for status in snapshot.statuses)
        waiting = snapshot.needing_you
        needing = f"{counted(len(waiting), 'needs you', 'need you')} · {running}"
        self.list.border_title = (
            f"Topics · {needing if waiting else counted(running, 'agent')} running"
        )
        elsewhere = "" if snapshot.is_acting else ", by another ktw"
        mode = snapshot.overview.mode
        remark = elsewhere or " (only reports)" * (mode == "dry-run")
        self.list.border_subtitle = f"auto-switching: {mode}{remark}"
        wanted = self.wanted_row or self.list.key
        self.list.show(rows, wanted, in_place=wanted == self.list.key and self._is_in_place(rows))
        self.read_selection()

    def _is_in_place(self, rows: Sequence[Row]) -> bool:
        """A topic moves to the top when it is first stored, and the view must follow."""
        return [row.key for row in rows] == [row.key for row in self.list.rows]

    def read_selection(self, *, after: float = 0.0) -> None:
        status, overview = self.status, self.profiles.snapshot.overview
        self.set_class(bool(status and status.is_live and self._page == "topic"), "-live")
        self.refresh_bindings()
        if overview is None:
            return
        if self._page == "usage":
            self.reader.open("usage", partial(work_pages.usage_page, self._figures.meter, overview))
            return
        if status is None:
            self.read_notice(
                "Profiles", *overview.faults, pages.PURPOSE, steps={"more": "Add a topic"}
            )
            return
        controller, name = self.profiles.controller, status.topic.name
        figures = self._figures.of(name)
        # A review reads the whole worktree, so another session's activity must not repeat it.
        reviewed = (name, figures.lines, status.state) if self._page == "changes" else None
        if reviewed and reviewed == self._reviewed:
            return
        self._reviewed = reviewed
        load = {
            "changes": partial(
                work_pages.changes_page, controller.root, status.topic, status.is_running
            ),
            "topic": partial(pages.topic_page, controller, overview, status, figures),
            "audit": partial(pages.audit_page, self.workspace, controller, name),
            "told": partial(pages.told_page, controller, status),
        }[self._page]
        self.reader.open(f"{self._page} {name}", load, after=after)
        self._follow_screen()

    def _follow_screen(self) -> None:
        status = self.status if self.display and self.has_class("-live") else None
        (self._screen_timer.resume if status else self._screen_timer.pause)()
        if status and status.topic.session:
            host = self.profiles.controller.host
            read = host.screen_last_seen if status.state == "idle" else host.screen
            self._screens.request(partial(read, status.topic.session))
            is_read = time.monotonic() - self._selected_at > _READING_SECONDS
            if status.is_unseen and is_read and self._is_screen_in_view:
                self._looks.request(partial(host.mark_seen, status.topic.session))

    @property
    def _is_screen_in_view(self) -> bool:
        return self.terminal.display and self.screen.is_active and self.app.app_focus

    @on(RowList.Moved)
    def _forget_screen(self) -> None:
        self._selected_at = time.monotonic()
        self._screens.cancel()
        self.terminal.show("")

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.action_act("edit")

    def applies(self, action: Action) -> bool:
        is_running = bool(self.status and self.status.is_running)
        return action.name not in (
            ("start", "start-in") if is_running else ("attach", "stop", "screen")
        )

    def _actions(self) -> TopicActions | None:
        if status := self.status:
            return TopicActions(self.app, self.profiles, status)
        self.tell(f"Select a topic first, or press {keys.key('more')} to add one.")
        return None

    def action_act(self, name: str) -> None:
        if actions := self._actions():
            getattr(actions, name)()

    def action_attach(self) -> None:
        if actions := self._actions():
            actions.attach(self.desktop)

    def action_type(self) -> None:
        self.box.start_typing()

    def action_submit(self) -> None:
        if (actions := self._actions()) and actions.request(self.box.value):
            self.box.value = ""
            self.give_focus(self.list)

    def action_mode(self) -> None:
        if overview := self.profiles.snapshot.overview:
            choose_mode(self.app, self.profiles, overview.mode)

    def action_audit(self) -> None:
        self._toggle_page("audit")

    def action_told(self) -> None:
        self._toggle_page("told")

    def action_usage(self) -> None:
        self._toggle_page("usage")

    def action_changes(self) -> None:
        self._figures.measure(again=self.topic)
        self._toggle_page("changes")

    def action_hunks(self) -> None:
        self.action_work("review")

    def action_work(self, name: str) -> None:
        if self._actions() and (status := self.status):
            getattr(WorkActions(self, self.profiles, status.topic), name)()

    def _toggle_page(self, page: str) -> None:
        self._page, self._reviewed = "topic" if self._page == page else page, None
        self.remove_class("-zoomed")
        self.read_selection()

    def action_reveal(self) -> None:
        """Shows the agent's screen, also where it only fits when it is enlarged."""
        self._page = "topic"
        self.read_selection()
        if not self.terminal.display:
            self.add_class("-zoomed")

    def action_zoom(self) -> None:
        self._page = "topic"
        self.toggle_class("-zoomed")
        self.read_selection()
        if not self.has_class("-live"):
            self.remove_class("-zoomed").tell("This topic has no running session.")

    def action_new_topic(self) -> None:
        ask_for_topic(
            self.app, self.profiles, self.workspace, lambda name: self.go(Place("profiles", name))
        )

    def action_copy_name(self) -> None:
        if name := self.place.subject:
            self.desktop.copy(name)


def _is_topic_name(name: str) -> bool:
    try:
        return topic_name(name) == name
    except BadInput:
        return False
