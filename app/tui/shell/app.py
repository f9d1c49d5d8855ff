"""The workbench app: where each link leads, and the actions that work in every pane."""

import asyncio
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import BindingType

from ...core.model.entry import NOTE
from ...core.project.preferences import save_preference
from ...widgets.dialogs import Picker, TextDialog
from ...widgets.row_list import Row
from ...widgets.styled_text import Followed, Line, Span
from ..common import keys
from ..common.jobs import OPENS_A_DIALOG, DebouncedWorker
from ..common.places import Place, file_place, split_target, target, topic_place
from ..common.spans import has_topic
from ..monitors import waiting
from ..panes.file.opening import link_for
from ..panes.pane import Go
from ..specs.table import EVERYWHERE, SHARED
from .help import help_text
from .layout import WorkbenchLayout
from .problems import problem_picker
from .themes import DARK, LIGHT

if TYPE_CHECKING:
    from ..recording.recorder import Recorder


class Workbench(WorkbenchLayout):
    """The app that `ktw-tui` runs."""

    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(EVERYWHERE)

    @on(Go)
    async def _asked_to_go(self, event: Go) -> None:
        with self.reporting_errors():
            await self.navigator.go(event.place)

    @on(Followed)
    async def _followed(self, event: Followed) -> None:
        with self.reporting_errors():
            await self.follow(event.target)

    async def follow(self, link: str | None) -> None:
        kind, value = split_target(link or "")
        places = {
            "entry": self.pane.place_of(value),
            "graph": Place("graph", value),
            "query": Place("search", value),
            "filter": Place("search", f"{value} "),
            "topic": topic_place(value),
            "handoff": Place("handoffs", value),
            "profile": Place("profiles", value),
            "run": Place("evals", row=target(kind, value)),
        }
        if kind in places:
            await self.navigator.go(places[kind])
        elif kind == "code":
            line, _, path = value.partition(":")
            self.desktop.edit_file(path, int(line))
        elif kind == "file":
            line, _, path = value.partition(":")
            await self.navigator.go(file_place(path, int(line)))
        elif kind == "pane":
            await self.navigator.switch(value)
        elif kind == "queue":
            await self.action_waiting(value)
        elif kind == "key":
            self.simulate_key(value)
        elif kind == "action":
            await self._perform(*value.split())

    async def _perform(self, name: str, pane: str = "") -> None:
        """Runs an action. After a switch to `pane`, the user must first select its row."""
        if pane:
            await self.navigator.switch(pane)
            await self.pane.settled()
        own = next((one for one in self.pane.spec.actions if one.name == name), None)
        action = own or SHARED.get(name)
        if action and pane and action.needs_row:
            self.pane.tell(f"{action.description}: select a row, then press {keys.key(name)}")
        elif action and action.method:
            await self.run_action(action.method, self.pane if own else self)
        elif action:
            bound = self.screen.active_bindings.items()
            if key := next((key for key, one in bound if one.binding.id == name), ""):
                self.simulate_key(key)

    async def action_switch(self, name: str) -> None:
        await self.navigator.switch(name)

    async def action_back(self) -> None:
        await self.navigator.back()

    async def action_forward(self) -> None:
        await self.navigator.forward()

    async def action_search(self) -> None:
        await self.navigator.switch("search")
        self.pane.invite_typing()

    async def action_graph(self) -> None:
        from ...core.features.graph.neighbourhood import neighbourhood_of

        if not (entry := self._selected_entry()):
            return
        hit = await self.pane.selected_hit()
        around = partial(neighbourhood_of, self.workspace, entry, depth=1)
        if has_topic(hit) or (await asyncio.to_thread(around)).total_links:
            await self.navigator.show_entry("graph", entry)
        else:
            self.pane.tell(f"This {hit.kind} has no links to other entries.")

    async def action_topic(self) -> None:
        if topic := await self._selected_topic():
            await self.navigator.go(topic_place(topic))
        elif self.pane.entry:
            kind = (await self.pane.selected_hit()).kind
            self.pane.tell(f"A {kind} has no topic. Only records and handoffs do.")
        else:
            self.pane.tell("Select a record, a handoff or a topic first.")

    async def action_waiting(self, pane: str = "") -> None:
        queues = waiting.queues(self.monitor.state, self.profiles.snapshot)
        queues = [queue for queue in queues if pane in ("", queue.stops[0].pane)]
        if stop := waiting.next_stop(queues, self.pane.place):
            await self.navigator.go(stop)
        else:
            self.pane.tell("Nothing needs review.")

    async def action_attend(self) -> None:
        """Attaches to an agent that waits for an answer, or else shows one that has finished."""
        from ..panes.profiles.actions import TopicActions

        snapshot = self.profiles.snapshot
        if not (status := next(iter([*snapshot.needing_you, *snapshot.unseen]), None)):
            self.pane.tell("No agent needs you.")
            return
        await self.navigator.go(Place("profiles", status.topic.name))
        if status.needs_you:
            TopicActions(self, self.profiles, status).attach(self.desktop)
        else:
            await self.run_action("reveal", self.pane)

    def action_answer(self) -> None:
        """Opens the banner's question, or else a pending switch: the selected topic's first."""
        from ..panes.profiles.dialogs import ActionRunner
        from ..panes.profiles.handoff_question import HandoffQuestion

        snapshot = self.profiles.snapshot
        pending = [one for one in snapshot.statuses if one.step != "none"]
        selected = [one for one in pending if one.topic.name == self.pane.topic]
        if snapshot.unsent and not snapshot.asking:
            HandoffQuestion(self, self.profiles, snapshot.unsent[0]).ask()
        elif switches := [*snapshot.asking, *selected, *pending]:
            ActionRunner(self, self.profiles).ask_about_switch(switches[0])
        else:
            self.pane.tell("There is no question to answer.")

    def _selected_entry(self) -> str:
        if not self.pane.entry:
            self.pane.tell("Select an entry first.")
        return self.pane.entry

    async def _selected_topic(self) -> str:
        if self.pane.topic or not self.pane.entry:
            return self.pane.topic
        hit = await self.pane.selected_hit()
        is_listed = hit.kind == NOTE and await asyncio.to_thread(self._lists_notes)
        return hit.topic if has_topic(hit) or is_listed else ""

    def _lists_notes(self) -> bool:
        return self.workspace.index.lists_notes

    def action_edit(self) -> None:
        if entry := self._selected_entry():
            self.desktop.edit_entry(entry)

    def action_copy_id(self) -> None:
        if entry := self._selected_entry():
            self.desktop.copy(entry)

    async def action_view_file(self) -> None:
        await self.pane.settled()
        hit = await self.pane.selected_hit() if self.pane.entry else None
        if link := link_for(self.pane.list.rows, hit):
            await self.follow(link)
        else:
            await self.action_choose_file()

    async def action_choose_file(self) -> None:
        from .palette import file_finder

        await self.push_screen(file_finder(self.workspace), self.follow)

    def action_code(self) -> None:
        def find() -> tuple[list[list[Span]], str]:
            from ..pages.code_pages import code_links

            return code_links(self.workspace, self.workspace.entry(entry).hit)

        if entry := self._selected_entry():
            self._code.request(find)

    @cached_property
    def _code(self) -> DebouncedWorker[tuple[list[list[Span]], str]]:
        return DebouncedWorker(self, OPENS_A_DIALOG, self._offer_code, self.warn)

    def _offer_code(self, found: tuple[list[list[Span]], str]) -> None:
        links, failure = found
        rows = [Row([Line([link._replace(target=""), why])], link.target) for link, why in links]
        if failure and not rows:
            self.warn(failure)
        elif not rows:
            hint = "To link some, name a path or symbol in it, or put its Id in a comment."
            self.pane.tell(f"No code is linked to this entry. {hint}")
        elif len(rows) == 1:
            self.call_later(self.follow, rows[0].key)
        elif len(self.screen_stack) == 1:
            self.push_screen(
                Picker("Code that this entry explains", rows, "enter edit"), self.follow
            )

    @cached_property
    def recorder(self) -> "Recorder":
        from ..recording.recorder import Recorder

        return Recorder(self, self.monitor, self._show_recorded)

    def _show_recorded(self, entry: str) -> None:
        """Goes to the entry, unless it is selected: someone working through a queue stays there."""
        if entry and self.pane.entry != entry:
            self.call_later(self.follow, target("entry", entry))

    def action_init(self) -> None:
        self.recorder.init()

    async def action_new_entry(self) -> None:
        self.recorder.new_entry(await self._selected_topic(), self.pane.code)

    def action_give_ids(self) -> None:
        self.recorder.give_ids()

    def action_merge(self) -> None:
        self.recorder.merge()

    def action_promote(self) -> None:
        if entry := self._selected_entry():
            self.recorder.promote(entry)

    def action_confirm_record(self) -> None:
        if entry := self._selected_entry():
            self.recorder.confirm(entry)

    def action_fix_record(self) -> None:
        if entry := self._selected_entry():
            self.recorder.fix(entry)

    async def action_resolve(self) -> None:
        if not (entry := self._selected_entry()):
            return
        if has_topic(hit := await self.pane.selected_hit()):
            self.recorder.resolve(entry)
        else:
            self.pane.tell(f"A {hit.kind} has no status. Only records do.")

    def action_record_dead_end(self) -> None:
        self.recorder.from_dead_end(self.pane.entry)

    def action_problems(self) -> None:
        def edit(chosen: str | None) -> None:
            if chosen:
                self.call_later(self.follow, target("code", chosen))

        self.push_screen(problem_picker(self.monitor.state), edit)

    async def action_palette(self) -> None:
        from .palette import palette

        await self.push_screen(palette(self.pane), self.follow)

    def action_help(self) -> None:
        self.push_screen(TextDialog("Help", help_text(self.pane.spec)))

    async def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name
        await asyncio.to_thread(partial(save_preference, "theme", self.theme))
