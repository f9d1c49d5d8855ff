"""The Graph pane's widget."""

from functools import partial

from textual import on
from textual.content import Content

from ....core.features.graph.chains import DecisionChain
from ....core.features.graph.graph import TOPIC_PREFIX
from ....core.features.graph.neighbourhood import neighbourhood_of
from ....core.features.graph.project_graph import TOPIC
from ....core.features.graph.topics import graph_overview, topic_links
from ....core.features.search.id_mentions import mentioned
from ....core.index.excerpt import Highlights
from ....core.model.entry import Hit
from ....core.system.errors import NotFound
from ....widgets.row_list import RowList
from ...common.jobs import DebouncedWorker
from ...common.places import Place
from ...common.spans import BLANK, message
from ...pages.entry_pages import MAX_CHAIN_STEPS, chain_page
from ...pages.page import Page
from ..pane import Go, PaneServices
from ..reading import ReadingPane
from .rows import CENTRE, Drawing, draw_neighbourhood, draw_project, draw_topic
from .spec import SPEC

_DEPTHS = range(1, 10)
_MAX_LINKS = 300
_PURPOSE = (
    "This pane shows which decisions cite or replace one another.",
    "Select an entry in Search to see its links here. Links come from a record's See and "
    "Superseded by lines, from what its text mentions, and from reverted commits.",
)


class GraphPane(ReadingPane):
    """The links around one entry or topic, or an overview of the project's."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        super().__init__(services)
        self.centre = ""
        self.depth = 2
        self._drawing = Drawing()
        self._keep_view = False
        self._drawings = DebouncedWorker(self, "graph", self._drawn, self._failed)

    @property
    def place(self) -> Place:
        return Place("graph", self.centre, self.list.key)

    @property
    def entry(self) -> str:
        node = self._drawing.nodes.get(self.list.key)
        return node.id if node and node.kind != TOPIC else ""

    @property
    def topic(self) -> str:
        node = self._drawing.nodes.get(self.list.key)
        return node.topic if node and node.kind == TOPIC else ""

    def place_of(self, entry: str) -> Place:
        return Place("graph", entry)

    def go(self, place: Place) -> None:
        self.centre, self.wanted_row, self._keep_view = place.subject, place.row or CENTRE, False
        self._drawings.request(partial(self._draw, self.centre, self.depth))

    def reload(self) -> None:
        self._keep_view = self._keep_view or not self._drawings.is_running
        self._drawings.request(partial(self._draw, self.centre, self.depth, self._drawing.centre))

    async def settled(self) -> None:
        await self._drawings.settled()

    def _draw(self, centre: str, depth: int, drawn: Hit | None = None) -> Drawing:
        if not centre:
            return draw_project(graph_overview(self.workspace))
        is_topic = centre.startswith(TOPIC_PREFIX)
        if is_topic and (topic := topic_links(self.workspace, centre, limit=_MAX_LINKS)):
            return draw_topic(topic)
        try:
            if drawn and drawn.id == centre:
                centre = self.workspace.current_id(drawn)
            around = neighbourhood_of(
                self.workspace, centre, depth=depth, limit=_MAX_LINKS, whole_chains=True
            )
        except NotFound:
            gone = message(f"The {'' if is_topic else 'entry '}{centre} no longer exists.", "warn")
            return Drawing([BLANK, gone])
        return draw_neighbourhood(around, depth)

    def _drawn(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.centre = drawing.centre.id if drawing.centre else self.centre
        self.list.border_title = Content(drawing.title)
        is_there = any(row.key == self.wanted_row for row in drawing.rows)
        row = self.wanted_row if is_there else CENTRE
        self.list.show(drawing.rows, row, in_place=self._keep_view)
        self.read_selection()

    def _failed(self, error: str) -> None:
        self._drawn(Drawing([BLANK, message(error, "bad")], "Failed"))

    def read_selection(self, *, after: float = 0.0) -> None:
        if self.entry:
            self.read_entry(Highlights(), after)
        elif chain := self._drawing.chains.get(self.list.key):
            self.reader.open(self.list.key, partial(self._chain_page, chain), after=after)
        elif self.topic:
            self.reader.open(self.list.key, partial(self._topic_page, self.topic), after=after)
        else:
            self.read_notice("Graph", *_PURPOSE, steps={"type": "Find an entry"})

    def _topic_page(self, name: str) -> Page:
        from ..search.topic_page import topic_page

        return topic_page(self.monitor.handoff_store, self.profiles.snapshot, name)

    def _chain_page(self, chain: DecisionChain) -> Page:
        steps = chain.ids[:MAX_CHAIN_STEPS]
        details = [self.workspace.entry(entry) for entry in steps]
        named = mentioned(self.workspace, "\n".join(detail.prose for detail in details))
        return chain_page(chain, details, named)

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        node = self._drawing.nodes.get(self.list.key)
        if node is None or node.id == self.centre:
            self.give_focus(self.reader)
        else:
            self.post_message(Go(self.place_of(node.id)))

    def action_deepen(self, step: int) -> None:
        if self.depth + step in _DEPTHS:
            self.depth += step
            self.reload()

    def action_current(self) -> None:
        if not self._drawing.current:
            self.tell("No active decision replaces this entry.")
        elif self._drawing.current == self.centre:
            self.tell("This entry is the current decision.")
        else:
            self.post_message(Go(self.place_of(self._drawing.current)))

    def action_all_chains(self) -> None:
        self.post_message(Go(Place("graph")))
