"""The form for labelling a calibration run's answers."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from ....core.features.evals.samples import CORRECT, MODES, Key, Sample
from ....core.features.evals.sharing.labels import LabellingProgress
from ....widgets.document import paragraph
from ....widgets.form import ChoiceField, Form
from ....widgets.line_input import LineInput
from ....widgets.styled_text import Span
from ...common.jobs import error_of
from ...common.toasts import tell_notes
from .sample_pages import blind_blocks

_NAMES: dict[str, str] = {CORRECT: CORRECT, **{str(mode): name for mode, name in MODES.items()}}
_LABELS = {name: label for label, name in _NAMES.items()}
_LEGEND = (
    "Press c if the answer is correct. If not, press the first that fits: 1 abstained (gives no "
    "answer), 5 off-topic, 4 hallucinated (not in the evidence), 2 partial (incomplete), 3 wrong."
)


class LabelForm(Form):
    """Asks for a verdict on one answer after another, without showing the judges' votes."""

    HINT = "c or 1-5 choose · ↓ reason · enter save, next · pgdn scroll · esc stop"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", f"pick('{CORRECT}')", CORRECT),
        *(Binding(mode[1], f"pick('{name}')", name) for mode, name in MODES.items()),
    ]

    def __init__(
        self,
        labelling: LabellingProgress,
        first: Key | None,
        save: Callable[[Sample, str, str], list[str]],
    ) -> None:
        """Starts with `first`, even if it has a label, and continues with the unlabelled."""
        self._choice = ChoiceField(list(_LABELS), "?")
        reason = LineInput(placeholder="optional")
        super().__init__("Label", {"label": self._choice, "reason": reason})
        self._answers, self._given, self._save = labelling.answers, labelling.given, save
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
        self.fill({"label": _NAMES[label.label], "reason": label.rationale} if label else {})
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
        if not (label := _LABELS.get(values["label"])):
            self._draw(Span(f"Choose a label first. {_LEGEND}", "bad"))
            return
        save = partial(self._save, sample, label, values["reason"])
        if error := await error_of(partial(tell_notes, self.app, save)):
            self._draw(Span(error, "bad"))
        elif self._at + 1 < len(self._keys):
            self._at += 1
            self._next()
        elif self.is_active:
            self.dismiss()
