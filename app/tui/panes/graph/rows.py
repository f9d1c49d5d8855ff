"""The Graph pane's drawing: origins above the entry, and what came of it below."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.features.graph.graph import DOWN, UP, Branch, LinkStep
from ....core.features.graph.neighbourhood import Neighbourhood, Thoughts
from ....core.features.graph.thoughts import Thought
from ....core.model.entry import SEE, Hit
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import (
    BLANK,
    DOT,
    SPACE,
    heading,
    message,
    span,
    standing,
    status_mark,
    topic_link,
    unresolved,
)

CENTRE = target("centre")
_REMARKS = {
    "self-link": f"{glyphs.LOOP.text} itself",
    "cycle": f"{glyphs.LOOP.text} cycle",
    "repeated": "repeated",
}
_STEPS_SHOWN = 6


class Drawing(NamedTuple):
    rows: Sequence[Row]
    entries: dict[str, str]
    """The entry of each row that has one, by the row's key."""
    thoughts: dict[str, Thought]
    title: str = ""
    in_force: str = ""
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
        return Row([Line([*edge, *_node(hit)], remark or [standing(hit)])], key)

    up, down = (
        [row(_rails(b, side), b.step, _remark(b, around), side) for b in around.tree(side)]
        for side in (UP, DOWN)
    )
    rows = [*reversed(up), _centre(around.entry, has_up=bool(up), has_down=bool(down)), *down]
    if unlisted := around.total_links - len(around.links):
        rows.append(message(f"and {counted(unlisted, 'more link')}"))
    if not up and not down:
        rows += [BLANK, message("No See or Superseded by line leads to or from this entry.")]

    steps, in_force, verdict = around.succession
    if steps:
        rows += [BLANK, heading("Supersede chain"), Row([Line([SPACE, *_node(around.entry)])])]
        for step in steps:
            is_current = in_force is not None and step is steps[-1]
            rows.append(
                row(
                    " ╰─ ",
                    step,
                    [Span(f"{glyphs.PASSED.text} in force", "good")] * is_current,
                    "chain",
                )
            )
        rows += [] if in_force else [message(f"None known in force: {verdict}.", "warn")]
    thoughts = _draw_thoughts(around.thoughts, "Thoughts", around.entry.id)
    rows += [BLANK, *thoughts.rows] if thoughts.thoughts else []
    title = f"Graph · depth {depth}"
    return Drawing(
        rows, entries, thoughts.thoughts, title, in_force.id if in_force else "", around.entry
    )


def draw_project(thoughts: Thoughts) -> Drawing:
    if not thoughts.longest:
        return Drawing(
            [BLANK, message("No entry links to another yet.", "strong")], {}, {}, "Graph"
        )
    return _draw_thoughts(thoughts, "The longest thoughts", "")._replace(title="Graph")


def _node(hit: Hit) -> list[Span]:
    return [status_mark(hit), SPACE, span(hit.title)._replace(keeps_end=True)]


def _centre(hit: Hit, *, has_up: bool, has_down: bool) -> Row:
    def edge(corner: str, joint: str, other_corner: str) -> Line:
        return Line(
            [Span(corner + joint, "accent")], [Span(other_corner, "accent")], Span("─", "accent")
        )

    side = Span("│", "accent")
    about = [standing(hit), DOT, topic_link(hit.topic, "muted")]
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


def _remark(branch: Branch, around: Neighbourhood) -> list[Span]:
    if branch.remark:
        return [Span(_REMARKS[branch.remark], "muted" if branch.remark == "repeated" else "bad")]
    if branch.beyond:
        return [Span(f"+{branch.beyond} ", "accent"), standing(around.hits[branch.step.other])]
    return []


def _flag(reasons: Sequence[str]) -> list[Span]:
    """Only the gravest, and briefly. The reader gives them all in full."""
    brief = [reason.removeprefix("rests on ").removeprefix("superseded but ") for reason in reasons]
    return [Span(glyphs.warning(reason), "warn") for reason in brief[-1:]]


def _draw_thoughts(thoughts: Thoughts, title: str, centre: str) -> Drawing:
    count = len(thoughts.longest)
    rows = [heading(title, f"{'the longest ' * thoughts.has_more}{count}, origin first")]
    by_key = {target("thought", " ".join(thought.ids)): thought for thought in thoughts.longest}
    for number, (key, thought) in enumerate(by_key.items(), start=1):
        skipped = thought.ids[_STEPS_SHOWN - 1 : -1] if len(thought.ids) > _STEPS_SHOWN + 1 else []
        shown = [*thought.ids[: _STEPS_SHOWN - 1], thought.ids[-1]] if skipped else thought.ids
        lines = [
            Line(
                [
                    Span(f"{number:>2}. " if at == 0 else "  → ", "muted"),
                    status_mark(thoughts.hits[entry]),
                    span(f" {thoughts.hits[entry].title}", "strong" * (entry == centre)),
                ],
                _flag(thought.reasons(entry)),
            )
            for at, entry in enumerate(shown)
        ]
        if skipped:
            flagged = len(thought.flags.keys() & skipped)
            warning = [Span(glyphs.warning(f"{flagged} flagged"), "warn")] if flagged else []
            lines.insert(-1, Line([Span(f"  ┊ {len(skipped)} more", "muted")], warning))
        rows.append(Row(lines, key))
    return Drawing(rows, {}, by_key)
