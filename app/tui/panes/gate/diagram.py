"""The modes in a line, with an arrow under them for the move that was detected."""

from collections.abc import Sequence

from rich.cells import cell_len

from ....core.features.gate.rules import Transition
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.spans import SPACE, span

_USUAL_ORDER = ("exploration", "planning", "execution", "completion")
_GAP = 3


def diagram(transitions: Sequence[Transition], move: Transition | None, width: int) -> Row:
    named = dict.fromkeys(mode for one in transitions for mode in (one.origin, one.target))
    modes = list(dict.fromkeys([*(mode for mode in _USUAL_ORDER if mode in named), *named]))
    lit = (move.origin, move.target) if move else ()
    if lit and sum(cell_len(mode) + _GAP for mode in modes) - _GAP >= width:
        modes = [mode for mode in modes if mode in lit]
    links = {(one.origin, one.target) for one in transitions}
    spans, centres, at = [SPACE], {}, 1
    for mode, following in zip(modes, [*modes[1:], ""], strict=True):
        centres[mode] = at + cell_len(mode) // 2
        at += cell_len(mode) + _GAP
        spans.append(span(mode, "match" if mode in lit else "muted"))
        if following:
            spans.append(Span(" → " if (mode, following) in links else " · ", "muted"))
    arrow = _arrow(centres[move.origin], centres[move.target]) if move else ""
    return Row([Line(spans), Line([Span(arrow, "accent strong")])])


def _arrow(start: int, end: int) -> str:
    shaft = "─" * (abs(end - start) - 1)
    drawn = glyphs.LOOP.text if start == end else f"╰{shaft}↑" if start < end else f"↑{shaft}╯"
    return " " * min(start, end) + drawn
