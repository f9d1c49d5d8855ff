"""The help text."""

from collections.abc import Iterable

from rich.console import RenderableType

from ..core.model.entry import RECORD
from ..core.tools.keys.actions import EVERYWHERE, MOVING, Action
from ..widgets.document import columns, paragraph
from ..widgets.ink import Span
from . import keys
from .pages import Pair
from .spans import KIND_MARKS, REVERTED_MARK, STATUS_MARKS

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


def help_text(pane_title: str, pane_actions: Iterable[Action]) -> list[RenderableType]:
    own = {action.name: action for action in pane_actions}
    marks = [(mark.text, status) for status, mark in STATUS_MARKS.items()]
    marks += [
        (mark.text, "a record with any other status, or none" if kind == RECORD else f"a {kind}")
        for kind, mark in KIND_MARKS.items()
    ]
    sections = {
        pane_title: _actions(own.values()),
        "Everywhere": _actions(one for one in EVERYWHERE if one.name not in own),
        "Moving": [*_actions(MOVING), *_plain(_FIXED)],
        "Queries": _plain(_QUERIES),
        "Marks": _plain([*marks, (REVERTED_MARK.text, "a commit that was reverted")]),
    }
    blocks: list[RenderableType] = []
    for title, rows in sections.items():
        blocks += [paragraph(Span(title, "strong")), columns(rows), paragraph()]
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
