"""The links of one topic, and an overview of those of a whole project."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import MENTION, Hit, Link
from ...system.text import counted
from .chains import longest_chains
from .graph import BOTH, DOWN, TOPIC_PREFIX, UP, Graph, LinkStep
from .neighbourhood import Chains, flagged_chains
from .project_graph import ProjectGraph, project_graph

_MOST_LINKED = 10


class TopicLinks(NamedTuple):
    """Up are the links from a topic's entries. Down are its backlinks, from outside it."""

    topic: Hit
    entries: list[str]
    reached: dict[str, dict[str, list[LinkStep]]]
    """By direction, and then by the topic or entry that they are followed from."""
    links: list[Link]
    total_links: int
    chains: Chains
    hits: dict[str, Hit]


class LinkedTopic(NamedTuple):
    """A topic, with the number of its links."""

    topic: Hit
    entries: int
    backlinks: int
    links: int
    """From its entries, also to one another."""
    leads_to: Counter[str]
    """Those to other topics, by name."""

    @property
    def counts(self) -> str:
        return f"{counted(self.backlinks, 'backlink')} · {counted(self.links, 'link')}"


class GraphOverview(NamedTuple):
    """A project's links, by topic."""

    topics: list[LinkedTopic]
    most_linked: list[tuple[Hit, int]]
    links: list[Link]
    chains: Chains

    @property
    def summary(self) -> str:
        records = counted(sum(one.entries for one in self.topics), "record")
        mentions = sum(link.kind == MENTION for link in self.links)
        links = counted(len(self.links), "link")
        links += f", including {counted(mentions, 'mention')}" * bool(mentions)
        return f"{records} in {counted(len(self.topics), 'topic')} · {links}"


def topic_links(
    workspace: Workspace, name: str, *, directions: Sequence[str] = BOTH, limit: int | None = None
) -> TopicLinks | None:
    """None unless the name or path is that of exactly one topic of records."""
    index, path = workspace.index, workspace.path_from_root(name)

    def read() -> TopicLinks | None:
        whole = project_graph(workspace, index)
        if (topic := _named(whole, name, path)) is None:
            return None
        own = [topic.id, *(one for one, its in whole.topic_of.items() if one != its == topic.id)]
        reached: dict[str, dict[str, list[LinkStep]]] = {side: {} for side in directions}
        links, total = [], 0
        for side in directions:
            steps = [
                (one, step)
                for one in own
                for step in whole.graph.steps(one, side)
                if side == UP or whole.topic_of.get(step.other) != topic.id
            ]
            total += len(steps)
            for one, step in steps[:limit]:
                reached[side].setdefault(one, []).append(step)
                links.append(step.link)
        hits = whole.hits(index, [*own, *(end for link in links for end in link[:2])])
        chains = flagged_chains(index, whole.graph, longest_chains(Graph(links)))
        return TopicLinks(topic, own[1:], reached, links, total, chains, hits)

    return index.at_once(read)


def _named(whole: ProjectGraph, name: str, path: str) -> Hit | None:
    topics, bare = (
        whole.topics.values(),
        name.removeprefix(TOPIC_PREFIX).removesuffix(".md").lower(),
    )
    for found in (
        [one for one in topics if name in (one.id, one.topic)],
        [one for one in topics if one.topic.lower() == bare or one.path in (name, path)],
        [one for one in topics if one.topic.lower().endswith(f"/{bare}")],
    ):
        if found:
            return found[0] if len(found) == 1 else None
    return None


def graph_overview(workspace: Workspace) -> GraphOverview:
    index = workspace.index

    def read() -> GraphOverview:
        whole = project_graph(workspace, index)
        topic_of, graph = whole.topic_of, whole.graph
        sizes, backlinks, outgoing = Counter(topic_of.values()), Counter[str](), Counter[str]()
        leads_to = {one: Counter[str]() for one in whole.topics}
        degrees: Counter[str] = Counter()
        for entry, topic in topic_of.items():
            later, earlier = graph.steps(entry, DOWN), graph.steps(entry, UP)
            backlinks[topic] += sum(topic_of.get(step.other) != topic for step in later)
            outgoing[topic] += len(earlier)
            others = (topic_of.get(step.other, topic) for step in earlier)
            leads_to[topic].update(whole.topics[one].topic for one in others if one != topic)
            if later and entry != topic:
                degrees[entry] = len(later)
        topics = [
            LinkedTopic(hit, sizes[one] - 1, backlinks[one], outgoing[one], leads_to[one])
            for one, hit in whole.topics.items()
        ]
        most = degrees.most_common(_MOST_LINKED)
        hits = index.hits(entry for entry, _ in most)
        return GraphOverview(
            sorted(topics, key=lambda one: -one.backlinks - one.links),
            [(hits[entry], count) for entry, count in most],
            whole.links,
            flagged_chains(index, graph, longest_chains(graph)),
        )

    return index.at_once(read)


def nodes_of(workspace: Workspace, links: Sequence[Link]) -> dict[str, Hit]:
    index, ends = workspace.index, [end for link in links for end in link[:2]]
    return index.at_once(lambda: project_graph(workspace, index).hits(index, ends))
