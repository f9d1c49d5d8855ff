"""The text of the help dialog."""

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

_KEY_WIDTH = 6
_FIXED = (
    ("enter", "Open the selected row or link"),
    ("tab", "Go to the next panel"),
    ("esc", "Go back to the list"),
    ("^x", "Means Ctrl+X"),
)
_QUERIES = (
    ("any words", "Any word may match, so a whole question works"),
    ('"a phrase"', "These words must occur, in this order"),
    ("-word", "This word must not occur"),
    ("status:open", "A filter; also type: evidence: topic: and member: (a sub-project)"),
    ("type:commit", "Only one source; also record, note, comment and handoff"),
    ("path:src", "Only in this folder or file; also author:name and since:2026-01-31"),
    ("type:a,b", "Either value; -status:superseded leaves a value out"),
    ("needs:person", "Records that need review"),
    ("has:revisit", "Records that say when to revisit them"),
    ("1955d467", "An id, or its first eight characters"),
    ("src/a.py:40", "The entries that explain this file or line"),
    ("why:name", "The same for a symbol; why:--diff main for your changes"),
)
_REMAPPING = (
    "To change a key, add the action's name (in brackets above) to the [keys] table of your "
    'config file, such as back = "ctrl+o". `ktw doctor` prints the path of that file.'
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
        "Symbols": [(glyph, [Span(meaning)]) for glyph, meaning in glyphs.LEGEND],
        "Search queries": _plain(_QUERIES),
    }
    blocks: list[RenderableType] = [
        paragraph(Span(f"{spec.title}: ", "strong"), Span(spec.purpose)),
        paragraph(Span("A word in [brackets] is the action's name in the config file.", "muted")),
        paragraph(),
    ]
    for title, rows in sections.items():
        blocks += (
            [paragraph(Span(title, "strong")), columns(rows, _KEY_WIDTH), paragraph()]
            if rows
            else []
        )
    return [*blocks, paragraph(Span(_REMAPPING, "muted"))]


def _actions(actions: Iterable[Action]) -> list[Pair]:
    return [
        (
            Span(keys.first_keys(one.name), "accent"),
            [Span(one.description), Span(f" [{one.name}]", "muted")],
        )
        for one in actions
    ]


def _plain(rows: Iterable[tuple[str, str]]) -> list[Pair]:
    return [(Span(key, "accent"), [Span(text)]) for key, text in rows]
