"""The Graph pane's rows: what an entry builds on above it, and what builds on it below."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....core.features.graph.chains import DecisionChain
from ....core.features.graph.graph import DOWN, UP, Branch, LinkStep
from ....core.features.graph.neighbourhood import Chains, Neighbourhood
from ....core.model.entry import SEE, Hit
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


class Drawing(NamedTuple):
    """The pane's rows, and the entry or chain that each row's key stands for."""

    rows: Sequence[Row] = ()
    title: str = "Graph"
    entries: Mapping[str, str] = {}
    chains: Mapping[str, DecisionChain] = {}
    current: str = ""
    centre: Hit | None = None


def draw_neighbourhood(around: Neighbourhood, depth: int) -> Drawing:
    entries = {CENTRE: around.entry.id}

    def row(lead: str, step: LinkStep, remark: Sequence[Span], group: str) -> Row:
        style = "accent" if step.link.kind == SEE else "warn"
        edge = [Span(lead, "muted"), Span(step.label, style), Span(" ─ ", "muted")]
        if not step.other:
            return Row([Line([*edge, unresolved(step.link)])])
        hit = around.hits[step.other]
        key = target(group, ascii(step.link[:3]))
        entries[key] = hit.id
        return Row([Line([*edge, *_node(hit)], remark or [status_label(hit)])], key)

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
    return Drawing(rows, title, entries, listed.chains, current.id if current else "", around.entry)


def draw_project(chains: Chains) -> Drawing:
    if not chains.longest:
        return Drawing([BLANK, message("No entry links to another yet.", "strong")])
    return _draw_chains(chains, "")


def _node(hit: Hit) -> list[Span]:
    return [status_mark(hit), SPACE, span(hit.title)._replace(keeps_end=True)]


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
