"""The help text."""

from collections.abc import Iterable

from rich.console import RenderableType

from ..widgets.document import columns, paragraph
from ..widgets.ink import Span
from . import keys
from .spans import STATUS_MARKS

_MOVING = (
    ("↑ ↓ j k", "Move in a list, or scroll; ↑ and ↓ also work in the search box"),
    ("enter", "Open: a topic, an entry, a link, or the graph around a neighbour"),
    ("tab", "Go to the next panel"),
    ("esc", "Leave the search box or the text, back to the list"),
    ("n p", "In the text: select the next or the previous link"),
    ("ctrl+p", "Open the command palette"),
)
_QUERIES = (
    ("any words", "Ranked; any of them may match, so a whole question works"),
    ('"a phrase"', "Must occur, in this order"),
    ("-word", "Must not occur"),
    ("status:open", "Also type: evidence: topic: member:"),
    ("type:a,b", "Either value; -status:superseded leaves a value out"),
    ("needs:person", "Open, needs-review, pending-confirmation or unknown evidence"),
    ("1955d467", "An id, or its first eight characters"),
    ("src/a.py:40", "A file, or a line of it: the entries that explain that code"),
    ("why:name", "The same for a symbol; why:--diff main for a change"),
)


def help_text(pane_title: str, pane_actions: Iterable[keys.Action]) -> list[RenderableType]:
    marks = [(mark.text, status) for status, mark in STATUS_MARKS.items()]
    sections = {
        pane_title: [(action.key_display, action.description) for action in pane_actions],
        "Everywhere": [(action.key_display, action.description) for action in keys.GLOBAL],
        "Moving": _MOVING,
        "Queries": _QUERIES,
        "Marks": [*marks, ("◇", "any other status, or none"), ("¶", "a note")],
    }
    blocks: list[RenderableType] = []
    for title, rows in sections.items():
        table = columns([(Span(f"{key:<12}", "accent"), [Span(text)]) for key, text in rows])
        blocks += [paragraph(Span(title, "strong")), table, paragraph()]
    return blocks
