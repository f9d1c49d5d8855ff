"""`ktw graph`: the links of an entry, a topic or the whole project."""

from collections.abc import Mapping, Sequence

from ..core.features.graph.graph import BOTH, DOWN, UP
from ..core.features.graph.graph_lines import TEXT_LINKS, graph_lines, overview_lines, topic_lines
from ..core.features.graph.neighbourhood import Chains, Neighbourhood, neighbourhood_of
from ..core.features.graph.project_graph import TOPIC
from ..core.features.graph.topics import (
    GraphOverview,
    TopicLinks,
    graph_overview,
    nodes_of,
    topic_links,
)
from ..core.features.overview import completion
from ..core.features.search import hit_lines
from ..core.model.entry import RESOLVED, Hit, Link
from ..core.system.errors import BadInput, NotFound
from ..core.system.text import printable
from . import formats
from .arguments import one_of, option, positional
from .command import Command, Tool, UsageError
from .reply import Reply

_Found = Neighbourhood | TopicLinks | GraphOverview


class ShowGraph(Command[_Found]):
    """Follows the links of an entry or a topic, or gives an overview of the project's."""

    DETAILS = """\
It follows See and Superseded by lines, mentions in a record's text, and reverts.
By default it goes both ways. For a topic, --down gives its backlinks."""
    TOOL = Tool(
        "What an entry or topic cites, mentions or replaced (up), and the reverse (down). "
        "No id: overview.",
        ("id", "direction", "depth", "n"),
    )

    id: str | None = positional(
        "an entry's id, a topic, or - for standard input (default: the whole project)",
        stdin=hit_lines.id_in,
        complete=lambda workspace: [*completion.entries(workspace), *completion.topics(workspace)],
    )
    direction: str | None = one_of(
        {UP: "only what it cites or replaced", DOWN: "only what cites or replaces it"}
    )
    depth: int | None = option("at most N links away from an entry", metavar="N")
    n: int | None = option(f"at most N links each way (default: {TEXT_LINKS}; all in JSON)")

    @property
    def _limit(self) -> int | None:
        return TEXT_LINKS if self.n is None and not self.context.as_json else self.n

    def run(self) -> _Found:
        workspace, limit = self.context.workspace, self._limit
        if self.id is None:
            if self.direction or self.depth is not None:
                raise UsageError("a direction or a depth needs an entry's id or a topic")
            return graph_overview(workspace)
        directions = [self.direction] if self.direction else BOTH
        try:
            return neighbourhood_of(
                workspace, self.id, directions=directions, depth=self.depth, limit=limit
            )
        except (NotFound, BadInput) as error:
            if found := topic_links(workspace, self.id, directions=directions, limit=limit):
                return found
            if isinstance(error, NotFound):
                raise NotFound(f"{error}. `ktw graph` alone lists the topics.") from None
            raise

    def reply(self, found: _Found) -> Reply:
        context = self.context
        if isinstance(found, GraphOverview):
            lines = overview_lines(found, self._head, self._limit)
            more = formats.more_note(len(found.topics[: self._limit]), len(found.topics), "topics")
        else:
            if isinstance(found, TopicLinks):
                lines = topic_lines(found, self._head)
            else:
                lines = graph_lines(found, self._head)
            more = formats.more_note(len(found.links), found.total_links, "links")
        return Reply(
            lines,
            lambda: formats.index_json(context, **self._json(found)),
            notes=formats.index_warnings(context),
            text_notes=more,
        )

    def _head(self, hit: Hit) -> str:
        path = self.context.local_path(hit.path)
        if hit.kind == TOPIC:
            return printable(f"{hit.topic} · topic, {hit.gist} · {hit_lines.title(hit)} · {path}")
        return hit_lines.marked_head(hit, path)

    def _json(self, found: _Found) -> dict[str, object]:
        if isinstance(found, GraphOverview):
            links = found.links[: self.n]
            hits = nodes_of(self.context.workspace, links)
            return _graph_json([], links, len(found.links), found.chains, hits) | {
                "topics": [
                    {"id": topic.id, "topic": topic.topic, "path": topic.path, "entries": entries}
                    | {"backlinks": backlinks, "links": outgoing, "to": dict(leads_to)}
                    for topic, entries, backlinks, outgoing, leads_to in found.topics
                ]
            }
        first = (
            [found.topic.id, *found.entries] if isinstance(found, TopicLinks) else [found.entry.id]
        )
        answer = _graph_json(first, found.links, found.total_links, found.chains, found.hits)
        if isinstance(found, Neighbourhood) and found.succession.current:
            answer["in_force"] = found.succession.current.id
        return answer


def _graph_json(
    first: Sequence[str], links: Sequence[Link], total: int, chains: Chains, hits: Mapping[str, Hit]
) -> dict[str, object]:
    edges = [link for link in links if link.state == RESOLVED]
    nodes = dict.fromkeys([*first, *(end for link in edges for end in link[:2])])
    return {
        "nodes": [formats.hit_json(hits[node]) for node in nodes],
        "edges": [{"from": link.source, "to": link.target, "kind": link.kind} for link in edges],
        "thoughts": [chain.ids for chain in chains.longest],
        "thought_flags": [
            [{"id": one, "reason": flag} for one in chain.flags for flag in chain.flags[one]]
            for chain in chains.longest
        ],
        "more_thoughts": chains.has_more,
        "unresolved": [
            {"from": source or target, "kind": kind, "state": state, "written": written}
            for source, target, kind, state, written in links
            if state != RESOLVED
        ],
        "in_force": None,
        "total_links": total,
    }
