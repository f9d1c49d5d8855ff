"""An entry's neighbourhood as `ktw graph` prints it."""

from collections.abc import Callable, Iterator

from ...model.entry import Hit
from ...system.text import counted
from .graph import DOWN, UP, LinkStep
from .neighbourhood import Neighbourhood, describe_unresolved

TEXT_LINKS = 100
_HEADINGS = {UP: "up, towards its origins:", DOWN: "down, what came of it:"}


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
    steps, in_force, verdict = found.succession
    if steps:
        conclusion = head(in_force) if in_force else f"not known; {verdict}"
        yield f"in force: {conclusion}"
    if found.thoughts.longest:
        yield f"thoughts{' (only the longest)' * found.thoughts.has_more}, origin first:"
    hits = found.thoughts.hits
    for thought in found.thoughts.longest:
        yield "  " + " → ".join(
            hits[entry].short_id + "".join(f" [{reason}]" for reason in thought.reasons(entry))
            for entry in thought.ids
        )
