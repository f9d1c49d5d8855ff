"""An entry's neighbourhood as `ktw graph` prints it."""

from collections.abc import Callable, Iterator

from ...model.entry import Hit
from ...system.text import counted
from .graph import DOWN, UP, LinkStep
from .neighbourhood import Neighbourhood, describe_unresolved

TEXT_LINKS = 100
_HEADINGS = {UP: "what it cites or replaces:", DOWN: "what cites or replaces it:"}


def graph_lines(found: Neighbourhood, head: Callable[[Hit], str]) -> Iterator[str]:
    def far_end(step: LinkStep) -> str:
        if step.other:
            return head(found.hits[step.other])
        return describe_unresolved(step.link)

    yield head(found.entry)
    for direction in found.reached:
        branches = found.tree(direction)
        unshown = len(found.graph.steps(found.entry.id, direction))
        summary = f" {counted(unshown, 'link')}, not shown" if unshown else " nothing"
        yield _HEADINGS[direction] + ("" if branches else summary)
        for step, rails, remark, beyond in branches:
            more = counted(beyond, "more link") if beyond else ""
            suffix = f" ({remark or more})" if remark or more else ""
            yield f"{'  ' * len(rails)}{step.label} {far_end(step)}{suffix}"
    steps, current, why_none = found.succession
    if steps:
        yield f"current decision: {head(current) if current else f'not known; {why_none}'}"
    chains, has_more, hits = found.chains
    if chains:
        yield f"{'longest ' * has_more}chains of decisions, oldest first:"
    for ids, _, flags in chains:
        yield "  " + " → ".join(
            hits[one].short_id + "".join(f" [{flag}]" for flag in flags.get(one, ())) for one in ids
        )
