"""The Handoffs pane's dialogs: a review's note, a retraction, and the contract's fields."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from rich.console import RenderableType
from textual.app import App
from textual.binding import Binding, BindingType

from ....core.features.handoffs.chains import HandoffSummary
from ....core.features.handoffs.contract import Contract
from ....core.features.handoffs.contract_files import add_field, load_contract
from ....core.features.handoffs.dead_ends import RuledOut
from ....core.features.handoffs.retracting import retract
from ....core.features.handoffs.store import HandoffStore
from ....core.features.handoffs.writing import write_review
from ....core.sources.handoffs.handoff import APPROVED, ReviewVerdict
from ....core.system.payloads import parse_object
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.dialogs import Picker, TextDialog
from ....widgets.document import columns, paragraph
from ....widgets.prompt import PromptDialog
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.jobs import error_of
from ...common.spans import DOT, SPACE, span
from ...common.toasts import tell_notes
from ...pages.page import MAX_LISTED, spaced

_NEW_FIELD = (
    "key: \nrequired: false\nreaders: [next agent, reviewer]\nsemantics: \nshape: {type: string}\n"
)
_NEW_FIELD_HINT = (
    "`semantics` says what the field means, and `shape` is a JSON Schema. A field cannot be "
    "changed later, but a new one may name a key that it `supersedes` or `retires`."
)


def review_prompt(
    root: str, handoff: HandoffSummary, verdict: ReviewVerdict, done: Callable[[str], None]
) -> PromptDialog:
    name = shorten(handoff.title, 50)
    action = "Approve" if verdict == APPROVED else "Request changes to"

    async def submit(note: str) -> str:
        masked: list[str] = []
        error = await error_of(lambda: masked.extend(write_review(root, handoff, verdict, note)[1]))
        if not error:
            done(" ".join([f"Marked “{name}” as {verdict}. Commit .ktw/ to share it.", *masked]))
        return error

    hint = "Add a note if you like. It is stored beside the handoff."
    return PromptDialog(printable(f"{action}: {name}"), hint, submit)


async def ask_to_retract(
    app: App[Any], store: HandoffStore, handoff: HandoffSummary, done: Callable[[str], None]
) -> bool:
    """Offers the topic's dead ends, the handoff's own first. False if there is none."""
    found = await asyncio.to_thread(lambda: store.dead_ends.of_topic(handoff.topic)[::-1])
    found = sorted(found, key=lambda one: one.handoff != handoff.id)[:MAX_LISTED]

    def chosen(key: str | None) -> None:
        if key:
            app.push_screen(_retraction_prompt(store, found[int(key)], done))

    rows = [
        Row(
            [
                Line(
                    [SPACE, glyphs.FAILED, SPACE, span(one.approach)],
                    [span(f"{one.short_id} ", "muted")],
                ),
                Line([span(f"   {one.reason}", "muted")]),
            ],
            str(at),
        )
        for at, one in enumerate(found)
    ]
    if rows:
        app.push_screen(Picker("Which dead end no longer holds?", rows, "enter choose"), chosen)
    return bool(rows)


def _retraction_prompt(
    store: HandoffStore, dead_end: RuledOut, done: Callable[[str], None]
) -> PromptDialog:
    name = printable(shorten(dead_end.approach, 50))

    async def submit(reason: str) -> str:
        notes: list[str] = []

        def write() -> None:
            notes.extend(
                retract(store, store.named(dead_end.handoff), dead_end.number, reason).notes
            )

        if not (error := await error_of(write)):
            done("\n".join([f"Retracted “{name}”. Commit .ktw/ to share it.", *notes]))
        return error

    hint = "Say why. Checks and briefs will leave it out, and the handoff stays as written."
    return PromptDialog(f"Retract: {name}", hint, submit)


class ContractDialog(TextDialog):
    """Lists the fields of a handoff, and adds one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "add_field", "add a field")
    ]

    def __init__(self, root: str) -> None:
        super().__init__("Contract: the fields of a handoff", [], "+ add a field · esc close")
        self._root = root

    async def on_screen_resume(self) -> None:
        self.document.show(_described(await asyncio.to_thread(load_contract, self._root)))

    def action_add_field(self) -> None:
        def add(text: str) -> list[str]:
            added = add_field(self._root, parse_object(text, "the field"))
            return [*added.notes, *added.warnings]

        async def submit(text: str) -> str:
            return await error_of(partial(tell_notes, self.app, partial(add, text)))

        self.app.push_screen(
            PromptDialog("New field, as YAML or JSON", _NEW_FIELD_HINT, submit, text=_NEW_FIELD)
        )


def _described(contract: Contract) -> list[RenderableType]:
    problems = contract.problems
    blocks: list[RenderableType] = [
        paragraph(span(glyphs.warning(f"{p.path}: {p.message}"), "bad")) for p in problems
    ]
    rows = []
    for field in contract.fields:
        is_active = field in contract.active
        readers = (
            [DOT, span(f"read by {', '.join(field.readers)}", "muted")] if field.readers else []
        )
        shape = "" if field.shape is None else json.dumps(field.shape, ensure_ascii=False)
        about = [span(contract.state_of(field), "strong" if is_active else "warn"), *readers]
        text = [Span("\n"), span(field.semantics), Span("\n"), span(shape, "code"), Span("\n ")]
        rows.append((span(field.key, "strong accent" if is_active else "muted"), [*about, *text]))
    return spaced([*blocks, columns(rows)])
