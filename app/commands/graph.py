"""`ktw graph`: the links around an entry."""

from ..core.features.graph.graph import BOTH, DOWN, UP
from ..core.features.graph.graph_lines import TEXT_LINKS, graph_lines
from ..core.features.graph.neighbourhood import Neighbourhood, neighbourhood_of
from ..core.features.overview import completion
from ..core.features.search import hit_lines
from ..core.model.entry import RESOLVED
from . import formats
from .arguments import one_of, option, positional
from .command import Command, Tool
from .reply import Reply


class ShowGraph(Command[Neighbourhood]):
    """Follows an entry's See and Superseded by links."""

    DETAILS = "It follows See and Superseded by lines, and reverts. By default it goes both ways."
    TOOL = Tool(
        "What an entry cites or replaced (up), and what cites or replaces it (down).",
        ("id", "direction", "depth", "n"),
    )

    id: str = positional(
        "an entry's id, or - for standard input", stdin=hit_lines.id_in, complete=completion.entries
    )
    direction: str | None = one_of(
        {UP: "only what it cites or replaced", DOWN: "only what cites or replaces it"}
    )
    depth: int | None = option("at most N links away", metavar="N")
    n: int | None = option(f"at most N links each way (default: {TEXT_LINKS}; all in JSON)")

    def run(self) -> Neighbourhood:
        return neighbourhood_of(
            self.context.workspace,
            self.id,
            directions=[self.direction] if self.direction else BOTH,
            depth=self.depth,
            limit=TEXT_LINKS if self.n is None and not self.context.as_json else self.n,
        )

    def reply(self, found: Neighbourhood) -> Reply:
        context = self.context
        return Reply(
            graph_lines(found, lambda hit: hit_lines.head(hit, context.local_path(hit.path))),
            lambda: formats.index_json(context, **_json(found)),
            notes=formats.index_warnings(context),
            text_notes=formats.more_note(len(found.links), found.total_links, "links"),
        )


def _json(found: Neighbourhood) -> dict[str, object]:
    edges = [link for link in found.links if link.state == RESOLVED]
    nodes = dict.fromkeys([found.entry.id, *(end for link in edges for end in link[:2])])
    current, chains = found.succession.current, found.chains.longest
    return {
        "nodes": [formats.hit_json(found.hits[node]) for node in nodes],
        "edges": [{"from": link.source, "to": link.target, "kind": link.kind} for link in edges],
        "thoughts": [chain.ids for chain in chains],
        "thought_flags": [
            [{"id": one, "reason": flag} for one in chain.flags for flag in chain.flags[one]]
            for chain in chains
        ],
        "more_thoughts": found.chains.has_more,
        "unresolved": [
            {"from": source or target, "kind": kind, "state": state, "written": written}
            for source, target, kind, state, written in found.links
            if state != RESOLVED
        ],
        "in_force": current.id if current else None,
        "total_links": found.total_links,
    }
