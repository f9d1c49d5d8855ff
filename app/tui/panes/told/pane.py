"""The Hooks view."""

import asyncio
from functools import partial

from textual import on
from textual.content import Content

from ....core.features.hooks import history
from ....core.features.hooks.history import HookLink
from ....core.model.entry import HANDOFF
from ....widgets.row_list import RowList
from ...common import keys
from ...common.jobs import DebouncedWorker
from ...common.places import Place, file_place
from ...common.spans import BLANK, message
from ...specs.actions import Action
from ..pane import Go, PaneServices
from ..reading import ReadingPane
from .pages import link_page
from .rows import MAX_ANSWERS, ToldLink, ToldList, told_list
from .spec import SPEC

_POLL_SECONDS = 1.0
_PURPOSE = (
    "Hooks tell a coding agent the recorded reason when it reads code, and stop an edit once if "
    "it has not seen that reason. Each answer appears here as it is given.",
    "Sessions that ktw starts have the hooks. For others, run `ktw setup`; `ktw doctor` says "
    "whether each agent will run them.",
)


class ToldPane(ReadingPane):
    """The hooks' answers as they come, with the selected one in the reader."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self._list = ToldList()
        self._stamp = ""
        self._lists = DebouncedWorker(self, "told", self._listed, self._failed)
        self._polls = DebouncedWorker(self, "told-poll", self._polled, self._failed)

    def on_mount(self) -> None:
        self.list.border_title = "Hooks"
        self.set_interval(_POLL_SECONDS, self._poll)

    @property
    def _selected(self) -> ToldLink | None:
        return self._list.links.get(self.list.key)

    @property
    def entry(self) -> str:
        return one.hit.id if (one := self._selected) and one.hit else ""

    def reload(self) -> None:
        self._lists.request(self._load)

    async def settled(self) -> None:
        await self._lists.settled()

    def applies(self, action: Action) -> bool:
        one = self._selected
        return one is not None and (action.name == "mute" or bool(one.link.file))

    def _poll(self) -> None:
        """The log is in git's folder, where the project's watcher does not look."""
        if self.display and not self._lists.is_running:
            self._polls.request(lambda: history.stamp(self.workspace.project.root))

    def _polled(self, stamp: str) -> None:
        if stamp != self._stamp:
            self.reload()

    def _load(self) -> ToldList:
        root = self.workspace.project.root
        self._stamp = history.stamp(root)
        told, muted = history.read_told(root), history.muted(root)
        links = [*muted, *(link for one in told[-MAX_ANSWERS:] for link in one.links)]
        return told_list(told, muted, self.workspace.index.hits({one.entry_id for one in links}))

    def _listed(self, found: ToldList) -> None:
        """The cursor follows the newest answer, until the user selects or mutes a row."""
        self._list = found
        self.list.border_title = Content(" · ".join(filter(None, ["Hooks", found.summary])))
        self.list.show(found.rows, self.wanted_row)
        self.read_selection()

    def _failed(self, error: str) -> None:
        self._listed(ToldList([BLANK, message(error, "bad")]))

    def read_selection(self, *, after: float = 0.0) -> None:
        self.refresh_bindings()
        if one := self._selected:
            self.reader.open(self.list.key, partial(link_page, one), after=after)
        else:
            self.read_notice("Hooks", *_PURPOSE)

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        if self.entry:
            is_handoff = (one := self._selected) and one.hit and one.hit.kind == HANDOFF
            place = Place("handoffs", self.entry) if is_handoff else self.place_of(self.entry)
            self.post_message(Go(place))
        else:
            self.give_focus(self.reader)

    def action_view_file(self) -> None:
        if (one := self._selected) and one.link.file:
            self.post_message(Go(file_place(one.link.file)))
        else:
            self.tell("Select something that was told for a file first.")

    async def action_mute(self, everywhere: bool = False) -> None:
        if not (one := self._selected):
            return
        self.wanted_row = self.list.key
        link = HookLink(id=one.link.id) if everywhere else one.link
        is_muted = await asyncio.to_thread(history.toggle_mute, self.workspace.project.root, link)
        where = f"for {link.file}" if link.file else "everywhere"
        key = keys.key("mute-everywhere" if everywhere else "mute")
        self.tell(f"Muted {where}; {key} undoes that." if is_muted else "Agents are told it again.")
        self.reload()
