"""`ktw graph`"""

from functools import partial

from ..core.features.graph.graph import BOTH, DOWN, UP
from ..core.features.graph.graph_lines import TEXT_LINKS, graph_lines
from ..core.features.graph.neighbourhood import Neighbourhood
from ..core.features.graph.queries import neighbourhood_of
from ..core.features.search.hit_lines import id_in
from ..core.index.workspace import Workspace
from ..core.model.entry import RESOLVED
from ..core.system.text import printable
from . import formats, output
from .arguments import Parser, count, read_stdin
from .formats import open_workspace


def run(arguments: list[str]) -> int:
    parser = Parser("graph", "Follow an entry's See and Superseded by links, by default both ways.")
    parser.add_argument("id", help="an entry's id, or - for standard input")
    side = parser.add_mutually_exclusive_group()
    side.add_argument("--up", action="store_true", help="only what it cites or replaced")
    side.add_argument("--down", action="store_true", help="only what cites or replaces it")
    parser.add_argument("--depth", type=count, metavar="N", help="at most N links away")
    parser.add_argument(
        "-n", type=count, help=f"at most N links each way (default: {TEXT_LINKS}; all in JSON)"
    )
    options = parser.parse_args(arguments)
    name = id_in(read_stdin()) if options.id == "-" else options.id
    workspace = open_workspace(options.folder)
    found = neighbourhood_of(
        workspace,
        name,
        directions=[UP] if options.up else [DOWN] if options.down else BOTH,
        depth=options.depth,
        limit=TEXT_LINKS if options.n is None and not options.json else options.n,
    )
    report(workspace, found, as_json=options.json)
    return 0


def report(workspace: Workspace, found: Neighbourhood, *, as_json: bool = False) -> None:
    if as_json:
        formats.answer_json(workspace, **_as_json(found))
    else:
        head = partial(formats.hit_head, root=workspace.project.root)
        output.lines(map(printable, graph_lines(found, head)))
        if (shown := len(found.links)) < found.total_links:
            output.note(f"showing {shown} of {found.total_links} links; -n N shows more")
    formats.warn(workspace)


def _as_json(found: Neighbourhood) -> dict[str, object]:
    edges = [link for link in found.links if link.state == RESOLVED]
    nodes = dict.fromkeys([found.entry.id, *(end for link in edges for end in link[:2])])
    in_force = found.succession.in_force
    return {
        "nodes": [formats.hit_json(found.hits[node]) for node in nodes],
        "edges": [{"from": link.source, "to": link.target, "kind": link.kind} for link in edges],
        "thoughts": [thought.ids for thought in found.thoughts.longest],
        "thought_flags": [
            [
                {"id": one, "reason": reason}
                for one in thought.flags
                for reason in thought.flags[one]
            ]
            for thought in found.thoughts.longest
        ],
        "more_thoughts": found.thoughts.has_more,
        "unresolved": [
            {"from": source or target, "kind": kind, "state": state, "written": written}
            for source, target, kind, state, written in found.links
            if state != RESOLVED
        ],
        "in_force": in_force.id if in_force else None,
        "total_links": found.total_links,
    }
