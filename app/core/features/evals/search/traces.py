"""The commands that a reader runs to answer one question, and what they print."""

from collections.abc import Sequence
from typing import NamedTuple

from ....index.workspace import Workspace
from ....model.entry import Hit
from ...graph.graph import DOWN, UP
from ...graph.graph_lines import TEXT_LINKS, graph_lines
from ...graph.neighbourhood import neighbourhood_of
from ...search import hit_lines
from .questions import GraphWalk, SearchQuestion


class CommandRun(NamedTuple):
    """A command and its output."""

    command: str
    output: str


class SearchTrace(NamedTuple):
    """The hits for one question, and the commands that found them."""

    hits: Sequence[Hit]
    """Best first."""
    calls: Sequence[CommandRun]


def listing(command: str, hits: Sequence[Hit], *, is_ranked: bool = True) -> SearchTrace:
    in_full = (hit_lines.line(hit, hit.path) for hit in hits)
    output = "".join(f"{one}\n" for one in (hit_lines.ranked_lines(hits) if is_ranked else in_full))
    return SearchTrace(hits, [CommandRun(command, output)])


def walk(workspace: Workspace, route: GraphWalk) -> SearchTrace:
    side = UP if route.follow == "origins" else DOWN
    found = neighbourhood_of(workspace, route.start, directions=[side], limit=TEXT_LINKS)
    steps = [step for _, step in found.reached[UP]] if side == UP else found.succession.steps
    others = dict.fromkeys(step.other for step in steps if step.other not in ("", found.entry.id))
    lines = graph_lines(found, lambda hit: hit_lines.head(hit, hit.path))
    output = "".join(f"{line}\n" for line in lines)
    call = CommandRun(f"ktw graph {found.entry.short_id} --{side}", output)
    return SearchTrace([found.hits[one] for one in others], [call])


def with_reading(workspace: Workspace, question: SearchQuestion, trace: SearchTrace) -> SearchTrace:
    """The reader goes on to the right hits, or after a miss to the first hit."""
    right: dict[str, Hit] = {}
    for hit in trace.hits:
        if wanted := question.answered_by(hit.id):
            right.setdefault(wanted, hit)
    read = list(right.values())[: None if question.is_list else 1] or trace.hits[:1]
    if not read:
        return trace
    output = "\n\n".join(hit_lines.whole(workspace.entry(hit.id), hit.path) for hit in read)
    call = CommandRun(f"ktw show {' '.join(hit.short_id for hit in read)}", f"{output}\n")
    return trace._replace(calls=[*trace.calls, call])
