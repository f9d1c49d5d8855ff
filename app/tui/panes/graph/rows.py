"""The Graph pane's rows: what an entry builds on above it, and what builds on it below."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ....core.features.graph.chains import DecisionChain
from ....core.features.graph.graph import DOWN, UP, Branch, LinkStep
from ....core.features.graph.neighbourhood import Chains, Neighbourhood
from ....core.features.graph.project_graph import TOPIC
from ....core.features.graph.topics import GraphOverview, TopicLinks
from ....core.model.entry import MENTION, SEE, Hit
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import (
    BLANK,
    SPACE,
    dotted,
    heading,
    message,
    span,
    status_label,
    status_mark,
    topic_link,
    unresolved,
)

CENTRE = target("centre")
_REMARKS = {
    "self-link": f"{glyphs.LOOP.text} itself",
    "cycle": f"{glyphs.LOOP.text} cycle",
    "repeated": "shown twice",
}
_STEPS_SHOWN = 6
_LINK_STYLES = {SEE: "accent", MENTION: "muted"}
_TOPIC_HEADINGS = {DOWN: "Backlinks, from outside the topic", UP: "Links from its entries"}


class Drawing(NamedTuple):
    """The pane's rows, and the entry, topic or chain that each row's key stands for."""

    rows: Sequence[Row] = ()
    title: str = "Graph"
    nodes: Mapping[str, Hit] = {}
    chains: Mapping[str, DecisionChain] = {}
    current: str = ""
    centre: Hit | None = None


def _step_row(
    hits: Mapping[str, Hit],
    nodes: dict[str, Hit],
    lead: str,
    step: LinkStep,
    remark: Sequence[Span],
    group: str,
) -> Row:
    """Adds the far end to `nodes`."""
    label = Span(step.label, _LINK_STYLES.get(step.link.kind, "warn"))
    edge = [Span(lead, "muted"), label, Span(" ─ ", "muted")]
    if not step.other:
        return Row([Line([*edge, unresolved(step.link)])])
    key = target(group, ascii(step.link[:3]))
    hit = nodes[key] = hits[step.other]
    return Row([Line([*edge, *_node(hit)], remark or [status_label(hit)])], key)


def draw_neighbourhood(around: Neighbourhood, depth: int) -> Drawing:
    nodes = {CENTRE: around.entry}
    row = partial(_step_row, around.hits, nodes)
    up, down = (
        [row(_rails(b, side), b.step, _remark(b), side) for b in around.tree(side)]
        for side in (UP, DOWN)
    )
    rows = [*reversed(up), _centre(around.entry, has_up=bool(up), has_down=bool(down)), *down]
    if unlisted := around.total_links - len(around.links):
        rows.append(message(f"and {counted(unlisted, 'more link')}"))
    if not up and not down:
        rows += [BLANK, message("This entry has no links to or from other entries.")]

    steps, current, why_none = around.succession
    if steps:
        rows += [BLANK, heading("What replaced it"), Row([Line([SPACE, *_node(around.entry)])])]
        mark = [Span(f"{glyphs.PASSED.text} current", "good")] if current else []
        rows += [row(" ╰─ ", step, mark * (step is steps[-1]), "successor") for step in steps]
        rows += [] if current else [message(f"No current decision is known: {why_none}.", "warn")]
    listed = _draw_chains(around.chains, around.entry.id)
    rows += [BLANK, *listed.rows] if listed.chains else []
    title = f"Graph · up to {counted(depth, 'link')} away"
    return Drawing(rows, title, nodes, listed.chains, current.id if current else "", around.entry)


def draw_topic(found: TopicLinks) -> Drawing:
    topic, nodes = found.topic, {CENTRE: found.topic}
    rows = [Row([Line(_node(topic), [span(topic.gist, "muted")])], CENTRE)]
    for side, title in _TOPIC_HEADINGS.items():
        rows += [BLANK, heading(title, "" if found.reached[side] else "none")]
        for one, steps in found.reached[side].items():
            hit = nodes[key := target(f"{side}-from", one)] = found.hits[one]
            rows.append(Row([Line(_node(hit), [status_label(hit)])], key))
            for step in steps:
                lead = " ╰─ " if step is steps[-1] else " ├─ "
                rows.append(_step_row(found.hits, nodes, lead, step, (), side))
    if unlisted := found.total_links - len(found.links):
        rows.append(message(f"and {counted(unlisted, 'more link')}"))
    listed = _draw_chains(found.chains, "")
    rows += [BLANK, *listed.rows] if listed.chains else []
    return Drawing(rows, "Graph · topic", nodes, listed.chains)


def draw_project(found: GraphOverview) -> Drawing:
    listed = _draw_chains(found.chains, "")
    if not (found.links or listed.chains):
        return Drawing([BLANK, message("No entry links to another yet.", "strong")])
    sections = {
        "Topics": [(one.topic, one.counts) for one in found.topics],
        "Most backlinks": [(hit, counted(count, "backlink")) for hit, count in found.most_linked],
    }
    rows, nodes = [message(found.summary)], {}
    for title, counts in sections.items():
        rows += [BLANK, heading(title)] if counts else []
        for hit, text in counts:
            nodes[key := target("node", hit.id)] = hit
            rows.append(Row([Line(_node(hit), [Span(text, "muted")])], key))
    rows += [BLANK, *listed.rows] if listed.chains else []
    return Drawing(rows, "Graph · whole project", nodes, listed.chains)


def _node(hit: Hit) -> list[Span]:
    mark, name = (glyphs.TOPIC, hit.topic) if hit.kind == TOPIC else (status_mark(hit), hit.title)
    return [mark, SPACE, span(name)._replace(keeps_end=True)]


def _centre(hit: Hit, *, has_up: bool, has_down: bool) -> Row:
    def edge(corner: str, joint: str, other_corner: str) -> Line:
        return Line(
            [Span(corner + joint, "accent")], [Span(other_corner, "accent")], Span("─", "accent")
        )

    side = Span("│", "accent")
    about = dotted(status_label(hit), topic_link(hit.topic, "muted"))
    lines = [
        edge("╭", "┴" if has_up else "─", "╮"),
        Line([side, SPACE, status_mark(hit), SPACE, span(hit.title, "strong")], [side]),
        Line([side, Span("   "), *about], [side]),
        edge("╰", "┬" if has_down else "─", "╯"),
    ]
    return Row(lines, CENTRE)


def _rails(branch: Branch, direction: str) -> str:
    *above, is_last = branch.last_sibling
    corner = ("╭" if direction == UP else "╰") if is_last else "├"
    return " " + "".join("   " if last else "│  " for last in above) + f"{corner}─ "


def _remark(branch: Branch) -> list[Span]:
    if branch.remark:
        return [Span(_REMARKS[branch.remark], "muted" if branch.remark == "repeated" else "bad")]
    if branch.beyond:
        return [Span(counted(branch.beyond, "more link"), "accent")]
    return []


def _flag(reasons: Sequence[str]) -> list[Span]:
    """Only the most serious, and briefly. The reader gives them all in full."""
    brief = [reason.removeprefix("rests on ").replace(" but still", ",") for reason in reasons]
    return [Span(glyphs.warning(reason), "warn") for reason in brief[-1:]]


def _draw_chains(chains: Chains, centre: str) -> Drawing:
    longest, has_more, hits = chains
    rows = [
        heading(
            f"{'Longest chains' if has_more else 'Chains'} of decisions", "each from old to new"
        )
    ]
    by_key = {target("chain", " ".join(chain.ids)): chain for chain in longest}
    for number, (key, (ids, _, flags)) in enumerate(by_key.items(), start=1):
        skipped = ids[_STEPS_SHOWN - 1 : -1] if len(ids) > _STEPS_SHOWN + 1 else []
        lines: list[Line] = []
        for entry in [*ids[: _STEPS_SHOWN - 1], ids[-1]] if skipped else ids:
            lead = Span("  → " if lines else f"{number:>2}. ", "muted")
            title = span(f" {hits[entry].title}", "strong" * (entry == centre))
            lines.append(Line([lead, status_mark(hits[entry]), title], _flag(flags.get(entry, ()))))
        if skipped:
            doubts = len(flags.keys() & skipped)
            warning = [Span(glyphs.warning(f"{doubts} in doubt"), "warn")] if doubts else []
            lines.insert(-1, Line([Span(f"  ┊ {len(skipped)} more entries", "muted")], warning))
        rows.append(Row(lines, key))
    return Drawing(rows, chains=by_key)
