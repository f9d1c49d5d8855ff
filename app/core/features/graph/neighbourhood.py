"""Everything the graph has to say about one entry."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...model.entry import ACTIVE, DANGLING, EXTERNAL, NO_SUCCESSOR, SUPERSEDED, Hit, Link
from .graph import Branch, Graph, LinkStep
from .thoughts import MAX_THOUGHTS, Chain, Thought, assess, chains_through, longest_chains

Lookup = Callable[[Iterable[str]], dict[str, Hit]]


class Thoughts(NamedTuple):
    longest: list[Thought]
    has_more: bool
    hits: dict[str, Hit]


class Succession(NamedTuple):
    steps: list[LinkStep]
    in_force: Hit | None
    verdict: str


class Neighbourhood(NamedTuple):
    entry: Hit
    reached: dict[str, list[tuple[str, LinkStep]]]
    """By direction, as `Graph.reach` gives them, up to the limit."""
    total_links: int
    succession: Succession
    thoughts: Thoughts
    hits: dict[str, Hit]
    graph: Graph

    def tree(self, direction: str) -> list[Branch]:
        return self.graph.tree(self.entry.id, self.reached.get(direction, []))

    @property
    def links(self) -> list[Link]:
        return list(dict.fromkeys(step.link for side in self.reached.values() for _, step in side))


def neighbourhood(
    graph: Graph,
    entry: Hit,
    lookup: Lookup,
    *,
    directions: Sequence[str],
    depth: int | None,
    limit: int | None,
    whole_thoughts: bool,
) -> Neighbourhood:
    everything = {side: list(graph.reach(entry.id, side, depth)) for side in directions}
    reached = {side: steps[:limit] for side, steps in everything.items()}
    successors = graph.succession(entry.id)
    steps = [*(step for side in reached.values() for _, step in side), *successors]
    hits = {entry.id: entry} | lookup(step.other for step in steps if step.other)
    shown = dict.fromkeys(step.link for side in reached.values() for _, step in side)
    scope = graph if whole_thoughts else Graph(shown)
    return Neighbourhood(
        entry=entry,
        reached=reached,
        total_links=len({step.link for side in everything.values() for _, step in side}),
        succession=_succession(entry, successors, hits),
        thoughts=_assessed(graph, chains_through(scope, entry.id, directions), lookup),
        hits=hits,
        graph=graph,
    )


def project_thoughts(graph: Graph, lookup: Lookup) -> Thoughts:
    return _assessed(graph, longest_chains(graph), lookup)


def _assessed(graph: Graph, chains: list[Chain], lookup: Lookup) -> Thoughts:
    kept = chains[:MAX_THOUGHTS]
    hits = lookup(entry for chain in kept for entry in chain)
    return Thoughts([assess(graph, chain, hits) for chain in kept], len(chains) > len(kept), hits)


def _succession(entry: Hit, steps: list[LinkStep], hits: dict[str, Hit]) -> Succession:
    visited = [entry.id, *(step.other for step in steps)]
    last = hits.get(visited[-1])
    if last is None:
        verdict = {
            NO_SUCCESSOR: "nothing replaced it",
            EXTERNAL: "its successor is outside this family",
            DANGLING: "its successor was not found",
        }.get(steps[-1].link.state, "its successor is a whole file, not an entry")
    elif last.id in visited[:-1]:
        verdict = "the chain is a cycle"
    elif last.status == ACTIVE:
        return Succession(steps, last, "in force")
    elif last.commit:
        verdict = "the commit is reverted" if entry.commit else "the chain ends at a commit"
    elif last.status == SUPERSEDED:
        verdict = "no successor is named"
    else:
        verdict = f"the chain ends at an entry that is {last.status or 'without a status'}"
    return Succession(steps, None, verdict)


def describe_unresolved(link: Link) -> str:
    if link.state == NO_SUCCESSOR:
        return link.written
    prefix = {EXTERNAL: "external", DANGLING: "not found"}.get(link.state, "whole file")
    return f"{prefix}: {link.written}"
