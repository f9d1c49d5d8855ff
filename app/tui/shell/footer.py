"""The footer: the keys that apply now on the left, and those that always do on the right."""

from collections.abc import Mapping, Sequence
from itertools import chain

from ...widgets.styled_text import Line, Span, width_of
from ..common import keys
from ..common.places import target
from ..specs.actions import Action

_ROOM_FOR_PALETTE = 100


def footer_line(
    fixed: Mapping[str, str], actions: Sequence[Action], width: int, *, typing: bool, can_open: bool
) -> Line:
    """`fixed` labels keys that cannot be remapped. The most useful of `actions` come first.

    When room is short, Enter and the palette go first, then what does not fit. Help and quit stay.
    """

    def named(name: str, label: str, otherwise: str = "") -> list[Span]:
        key = keys.own_key(name, typing=typing) or otherwise
        return _hint(key, label, target("action", name)) if key else []

    left = [_hint(key.replace("escape", "esc"), fixed[key], target("key", key)) for key in fixed]
    left += [named(action.name, action.label) for action in actions]
    # Without a key that works here, a click still opens the help.
    always = [*named("help", "help", " "), *named("quit", "quit", "^q")]
    palette = named("palette", "palette")
    enter = _hint("enter", "open", target("key", "enter")) if can_open else []
    if width_of(chain(enter, *left, palette, always)) < width:
        return Line([*enter, *chain(*left)], [*palette, *always])
    if width >= _ROOM_FOR_PALETTE or width_of(chain(*left, palette, always)) < width:
        always = [*palette, *always]
    shown: list[Span] = []
    for hint in left:
        if width_of([*shown, *hint, *always]) < width:
            shown += hint
    return Line(shown, always)


def _hint(key: str, label: str, link: str) -> list[Span]:
    return [Span(f" {key}", "accent strong", link), Span(f" {label} ", "muted", link)]
