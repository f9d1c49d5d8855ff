"""The links around one entry."""

from collections.abc import Sequence
from typing import NamedTuple

from ...index.index import Index
from ...index.workspace import Workspace
from ...model.entry import (
    ACTIVE,
    AMBIGUOUS,
    DANGLING,
    EXTERNAL,
    NO_SUCCESSOR,
    SUPERSEDED,
    Hit,
    Link,
)
from .chains import MAX_CHAINS, DecisionChain, chains_through, flagged
from .graph import BOTH, Branch, Graph, LinkStep
from .project_graph import project_graph


class Chains(NamedTuple):
    """The longest chains of decisions, and the entries in them."""

    longest: list[DecisionChain]
    has_more: bool
    hits: dict[str, Hit]


class Succession(NamedTuple):
    """The Superseded by links from an entry onwards, and the active record that they end at."""

    steps: list[LinkStep]
    current: Hit | None
    why_none: str = ""


class Neighbourhood(NamedTuple):
    """An entry with the links around it."""

    entry: Hit
    reached: dict[str, list[tuple[str, LinkStep]]]
    """By direction, as `Graph.reach` gives them, up to the limit."""
    links: list[Link]
    """Those that were reached, each once."""
    total_links: int
    succession: Succession
    chains: Chains
    hits: dict[str, Hit]
    graph: Graph

    def tree(self, direction: str) -> list[Branch]:
        return self.graph.tree(self.entry.id, self.reached.get(direction, []))


def neighbourhood_of(
    workspace: Workspace,
    name: str,
    *,
    directions: Sequence[str] = BOTH,
    depth: int | None = None,
    limit: int | None = None,
    whole_chains: bool = False,
    mentions: bool = True,
) -> Neighbourhood:
    """Chains stay within `depth` and `limit`, unless they are asked for whole."""
    index, path = workspace.index, workspace.path_from_root(name)

    def read() -> Neighbourhood:
        entry = index.get(name, path).hit
        whole = project_graph(workspace, index, mentions=mentions)
        graph = whole.graph
        everything = {side: list(graph.reach(entry.id, side, depth)) for side in directions}
        total = len({step.link for side in everything.values() for _, step in side})
        reached = {side: steps[:limit] for side, steps in everything.items()}
        steps = [step for side in reached.values() for _, step in side]
        links = list(dict.fromkeys(step.link for step in steps))
        successors = graph.succession(entry.id)
        hits = {entry.id: entry} | whole.hits(index, (s.other for s in (*steps, *successors)))
        succession = _succession(entry, successors, hits)
        through = chains_through(graph if whole_chains else Graph(links), entry.id, directions)
        chains = flagged_chains(index, graph, through)
        return Neighbourhood(entry, reached, links, total, succession, chains, hits, graph)

    return index.at_once(read)


def flagged_chains(index: Index, graph: Graph, found: list[list[str]]) -> Chains:
    kept = found[:MAX_CHAINS]
    hits = index.hits(entry for ids in kept for entry in ids)
    return Chains([flagged(graph, ids, hits) for ids in kept], len(found) > len(kept), hits)


def _succession(entry: Hit, steps: list[LinkStep], hits: dict[str, Hit]) -> Succession:
    visited = [entry.id, *(step.other for step in steps)]
    last = hits.get(visited[-1])
    if last is None:
        why_none = {
            NO_SUCCESSOR: "nothing replaced it",
            EXTERNAL: "its replacement is in another project",
            AMBIGUOUS: "its replacement's number is ambiguous",
            DANGLING: "its replacement was not found",
        }.get(steps[-1].link.state, "its replacement is a whole file, not an entry")
    elif last.id in visited[:-1]:
        why_none = "the chain is a cycle"
    elif last.status == ACTIVE:
        return Succession(steps, last)
    elif last.commit:
        why_none = "the commit is reverted" if entry.commit else "the chain ends at a commit"
    elif last.status == SUPERSEDED:
        why_none = "no replacement is named"
    else:
        why_none = f"the chain ends at an entry that is {last.status or 'without a status'}"
    return Succession(steps, None, why_none)


def describe_unresolved(link: Link) -> str:
    if link.state == NO_SUCCESSOR:
        return link.written
    prefix = {EXTERNAL: "external", DANGLING: "not found", AMBIGUOUS: AMBIGUOUS}.get(
        link.state, "whole file"
    )
    return f"{prefix}: {link.written}"
