"""Labelling a calibration run's answers, one after another, with no vote in sight."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from ....core.features.evals.samples import CORRECT, MODES, Key, Sample
from ....widgets.document import paragraph
from ....widgets.form import ChoiceField, Form
from ....widgets.line_input import LineInput
from ....widgets.styled_text import Span
from ...common.jobs import error_of
from ...common.toasts import tell_notes
from .content import LabellingState
from .sample_pages import blind_blocks

_LEGEND = (
    "If it is not correct, take the first that fits: F1 abstained, F5 off-topic, F4 hallucinated, "
    "F2 partial with nothing wrong in it, F3 otherwise wrong."
)


class LabelForm(Form):
    HINT = "c or 1-5 choose · ↓ rationale · enter save, next · pgdn scroll · esc stop"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", f"pick('{CORRECT}')", CORRECT),
        *(Binding(mode[1], f"pick('{mode}')", name) for mode, name in MODES.items()),
    ]

    def __init__(
        self,
        blindfold: LabellingState,
        first: Key | None,
        save: Callable[[Sample, str, str], list[str]],
    ) -> None:
        """It begins with `first`, even if that has a label, and goes on with those without."""
        self._choice, rationale = (
            ChoiceField([CORRECT, *MODES], "?"),
            LineInput(placeholder="optional"),
        )
        super().__init__("Label", {"label": self._choice, "rationale": rationale})
        self._answers, self._given, self._save = blindfold.answers, blindfold.given, save
        wanted = [first, *(key for key in self._answers if key not in self._given)]
        self._keys = [key for key in dict.fromkeys(wanted) if key and key in self._answers]
        self._at = 0

    @property
    def has_work(self) -> bool:
        return bool(self._keys)

    def on_mount(self) -> None:
        self._next()

    def _next(self) -> None:
        label = self._given.get(self._keys[self._at])
        self.fill({"label": label.label, "rationale": label.rationale} if label else {})
        self.query_one(Vertical).border_title = Content(
            f"Label {self._at + 1} of {len(self._keys)}"
        )
        self.set_focus(self._choice)
        self._draw(Span(_LEGEND, "muted"))

    def _draw(self, remark: Span) -> None:
        sample = self._answers[self._keys[self._at]]
        self.text.show([paragraph(remark), paragraph(), *blind_blocks(sample)])

    def action_pick(self, label: str) -> None:
        self._choice.choose(label)

    async def action_save(self) -> None:
        if not self.is_active:
            return
        values, sample = self.values, self._answers[self._keys[self._at]]
        label = partial(self._save, sample, values["label"], values["rationale"])
        save = partial(tell_notes, self.app, label)
        if fault := await error_of(save) if values["label"] else f"Choose a label first. {_LEGEND}":
            self._draw(Span(fault, "bad"))
        elif self._at + 1 < len(self._keys):
            self._at += 1
            self._next()
        elif self.is_active:
            self.dismiss()
