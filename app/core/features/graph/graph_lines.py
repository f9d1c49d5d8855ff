"""The links of an entry, a topic or a project, as `ktw graph` prints them."""

from collections.abc import Callable, Iterator, Mapping

from ...model.entry import Hit
from ...system.text import counted, printable, shorten
from .graph import DOWN, UP, LinkStep
from .neighbourhood import Chains, Neighbourhood, describe_unresolved
from .topics import GraphOverview, TopicLinks

TEXT_LINKS = 100
_HEADINGS = {UP: "what it cites or replaces:", DOWN: "what cites or replaces it:"}
_TOPIC_HEADINGS = {DOWN: "backlinks, from outside the topic:", UP: "links from its entries:"}
_TOPICS_NAMED = 5
_TITLE_WIDTH = 50

Head = Callable[[Hit], str]


def _far_end(step: LinkStep, hits: Mapping[str, Hit], head: Head) -> str:
    return head(hits[step.other]) if step.other else describe_unresolved(step.link)


def graph_lines(found: Neighbourhood, head: Head) -> Iterator[str]:
    yield head(found.entry)
    for direction in found.reached:
        branches = found.tree(direction)
        unshown = len(found.graph.steps(found.entry.id, direction))
        summary = f" {counted(unshown, 'link')}, not shown" if unshown else " nothing"
        yield _HEADINGS[direction] + ("" if branches else summary)
        for step, rails, remark, beyond in branches:
            more = counted(beyond, "more link") if beyond else ""
            suffix = f" ({remark or more})" if remark or more else ""
            yield f"{'  ' * len(rails)}{step.label} {_far_end(step, found.hits, head)}{suffix}"
    steps, current, why_none = found.succession
    if steps:
        yield f"current decision: {head(current) if current else f'not known; {why_none}'}"
    yield from _chain_lines(found.chains)


def topic_lines(found: TopicLinks, head: Head) -> Iterator[str]:
    yield head(found.topic)
    for direction in filter(found.reached.__contains__, _TOPIC_HEADINGS):
        yield _TOPIC_HEADINGS[direction] + " none" * (not found.reached[direction])
        for one, steps in found.reached[direction].items():
            yield f"  {'the whole topic' if one == found.topic.id else head(found.hits[one])}"
            yield from (f"    {step.label} {_far_end(step, found.hits, head)}" for step in steps)
    yield from _chain_lines(found.chains)


def overview_lines(found: GraphOverview, head: Head, limit: int | None) -> Iterator[str]:
    yield found.summary
    if found.topics:
        yield "topics, the most linked first:"
    for one in found.topics[:limit]:
        others = ", ".join(f"{name} ({n})" for name, n in one.leads_to.most_common(_TOPICS_NAMED))
        others += ", …" * (len(one.leads_to) > _TOPICS_NAMED)
        line = f"  {one.topic.topic} · {one.topic.gist} · {one.counts}"
        yield printable(line + f" · to {others}" * bool(others))
    if found.most_linked:
        yield "entries with the most backlinks:"
    yield from (f"  {head(hit)} ({counted(n, 'backlink')})" for hit, n in found.most_linked)
    yield from _chain_lines(found.chains, titled=True)


def _chain_lines(found: Chains, *, titled: bool = False) -> Iterator[str]:
    chains, has_more, hits = found
    if chains:
        yield f"{'longest ' * has_more}chains of decisions, oldest first:"
    for ids, _, flags in chains:
        yield "  " + " → ".join(
            hits[one].short_id
            + f" {printable(shorten(hits[one].title, _TITLE_WIDTH))}"
            * (titled and one in (ids[0], ids[-1]))
            + "".join(f" [{flag}]" for flag in flags.get(one, ()))
            for one in ids
        )
