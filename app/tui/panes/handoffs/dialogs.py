"""The Handoffs pane's dialogs: a review's note, the contract, and a new row."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import ClassVar, Literal

from rich.console import RenderableType
from textual.binding import Binding, BindingType

from ....core.features.handoffs.chains import HandoffSummary
from ....core.features.handoffs.contract import Contract
from ....core.features.handoffs.contract_files import add_field, load_contract
from ....core.features.handoffs.writing import write_review
from ....core.system.masking import Masker
from ....core.system.payloads import parse_object
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.dialogs import TextDialog
from ....widgets.document import columns, paragraph
from ....widgets.prompt import PromptDialog
from ....widgets.styled_text import Span
from ...common.jobs import error_of
from ...common.spans import DOT, span
from ...common.toasts import tell_notes
from ...pages.page import spaced

_NEW_ROW = (
    "key: \nrequired: false\nreaders: [next agent, reviewer]\nsemantics: \nshape: {type: string}\n"
)
_NEW_ROW_HINT = "A row can never be changed. It may name a key that it `supersedes` or `retires`."


def review_prompt(
    root: str,
    handoff: HandoffSummary,
    verdict: Literal["approved", "needs-changes"],
    done: Callable[[str], None],
) -> PromptDialog:
    title = (
        f"{'Approve' if verdict == 'approved' else 'Needs changes'}: {shorten(handoff.title, 50)}"
    )

    async def submit(note: str) -> str:
        masker = Masker()
        if not (
            fault := await error_of(partial(write_review, root, handoff, verdict, note, masker))
        ):
            marked = f"Marked “{shorten(handoff.title, 50)}” as {verdict}."
            done(" ".join([marked, "Commit .ktw/ to share it.", *masker.notes()]))
        return fault

    return PromptDialog(
        printable(title), "Add a note if you like. It is stored beside the handoff.", submit
    )


class ContractDialog(TextDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("plus,equals_sign", "add_row", "add a row")]

    def __init__(self, root: str) -> None:
        super().__init__("Contract", [], "+ add a row · esc close")
        self._root = root

    async def on_screen_resume(self) -> None:
        self.document.show(_described(await asyncio.to_thread(load_contract, self._root)))

    def action_add_row(self) -> None:
        def add(text: str) -> list[str]:
            added = add_field(self._root, parse_object(text, "the field"))
            return [*added.notes, *added.warnings]

        async def submit(text: str) -> str:
            return await error_of(partial(tell_notes, self.app, partial(add, text)))

        self.app.push_screen(
            PromptDialog("New row, as YAML or JSON", _NEW_ROW_HINT, submit, text=_NEW_ROW)
        )


def _described(contract: Contract) -> list[RenderableType]:
    problems = contract.problems
    blocks: list[RenderableType] = [
        paragraph(span(glyphs.warning(f"{p.path}: {p.message}"), "bad")) for p in problems
    ]
    rows = []
    for row in contract.fields:
        is_live = row in contract.active
        readers = [DOT, span(f"read by {', '.join(row.readers)}", "muted")] if row.readers else []
        shape = "" if row.shape is None else json.dumps(row.shape, ensure_ascii=False)
        about = [span(contract.state_of(row), "strong" if is_live else "warn"), *readers]
        text = [Span("\n"), span(row.semantics), Span("\n"), span(shape, "code"), Span("\n ")]
        rows.append((span(row.key, "strong accent" if is_live else "muted"), [*about, *text]))
    return spaced([*blocks, columns(rows)])
