"""The help text."""

from collections.abc import Iterable

from rich.console import RenderableType

from ...widgets import glyphs
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common import keys
from ..pages.page import Pair
from ..specs.actions import GLOBAL, MOVING, Action
from ..specs.pane_spec import PaneSpec
from ..specs.table import TABS

_FIXED = (
    ("enter", "Open: a topic, an entry, a link, or the graph around a neighbour"),
    ("tab", "Go to the next panel"),
    ("esc", "Leave the box or the reader, back to the list"),
)
_QUERIES = (
    ("any words", "Ranked; any of them may match, so a whole question works"),
    ('"a phrase"', "Must occur, in this order"),
    ("-word", "Must not occur"),
    ("status:open", "Also type: evidence: topic: member:"),
    ("type:commit", "One source; also record, note, comment and handoff"),
    ("path:src", "In a folder or file; also author:name and since:2026-01-31"),
    ("type:a,b", "Either value; -status:superseded leaves a value out"),
    ("needs:person", "Open, needs-review, pending-confirmation or unknown evidence"),
    ("1955d467", "An id, or its first eight characters"),
    ("src/a.py:40", "A file, or a line of it: the entries that explain that code"),
    ("why:name", "The same for a symbol; why:--diff main for a change"),
)
_REMAPPING = (
    "To change a key, put the action's name, as given in brackets, in the [keys] table of your "
    'config: back = "ctrl+o". `ktw doctor` says where that file is.'
)


def help_text(spec: PaneSpec) -> list[RenderableType]:
    own = {action.name for action in spec.actions}
    sections: dict[str, list[Pair]] = {
        f"Keys in {spec.title}": _actions(spec.actions),
        "Keys in every pane": _actions(one for one in GLOBAL if one.name not in own),
        "Moving": [*_actions(MOVING), *_plain(_FIXED)],
        "Panes": _actions(
            tab.tab_action._replace(description=f"{tab.title}: {tab.purpose}")
            for tab in TABS.values()
        ),
        "Symbols": [
            (_key(glyph.text)._replace(style=glyph.style), [Span(meaning)])
            for glyph, meaning in glyphs.LEGEND
        ],
        "Search queries": _plain(_QUERIES),
    }
    blocks: list[RenderableType] = [
        paragraph(Span(f"{spec.title}: ", "strong"), Span(spec.purpose)),
        paragraph(),
    ]
    for title, rows in sections.items():
        blocks += [paragraph(Span(title, "strong")), columns(rows), paragraph()] if rows else []
    return [*blocks, paragraph(Span(_REMAPPING, "muted"))]


def _actions(actions: Iterable[Action]) -> list[Pair]:
    return [
        (_key(keys.first_keys(one.name)), [Span(one.description), Span(f" [{one.name}]", "muted")])
        for one in actions
    ]


def _plain(rows: Iterable[tuple[str, str]]) -> list[Pair]:
    return [(_key(key), [Span(text)]) for key, text in rows]


def _key(text: str) -> Span:
    return Span(f"{text:<12}", "accent")
