"""A diagram of the phases of work, with an arrow for the transition that was detected."""

from collections.abc import Sequence

from rich.cells import cell_len

from ....core.features.gate.rules import Transition
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.spans import SPACE, span

_USUAL_ORDER = ("exploration", "planning", "execution", "completion")
_GAP = 3


def diagram(transitions: Sequence[Transition], detected: Transition | None, width: int) -> Row:
    named = dict.fromkeys(phase for one in transitions for phase in (one.origin, one.target))
    phases = list(dict.fromkeys([*(phase for phase in _USUAL_ORDER if phase in named), *named]))
    highlighted = (detected.origin, detected.target) if detected else ()
    if highlighted and sum(cell_len(phase) + _GAP for phase in phases) - _GAP >= width:
        phases = [phase for phase in phases if phase in highlighted]
    links = {(one.origin, one.target) for one in transitions}
    spans, centres, at = [SPACE], {}, 1
    for phase, following in zip(phases, [*phases[1:], ""], strict=True):
        centres[phase] = at + cell_len(phase) // 2
        at += cell_len(phase) + _GAP
        spans.append(span(phase, "match" if phase in highlighted else "muted"))
        if following:
            spans.append(Span(" → " if (phase, following) in links else " · ", "muted"))
    arrow = _arrow(centres[detected.origin], centres[detected.target]) if detected else ""
    return Row([Line(spans), Line([Span(arrow, "accent strong")])])


def _arrow(start: int, end: int) -> str:
    shaft = "─" * (abs(end - start) - 1)
    drawn = glyphs.LOOP.text if start == end else f"╰{shaft}↑" if start < end else f"↑{shaft}╯"
    return " " * min(start, end) + drawn
