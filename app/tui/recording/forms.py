"""The forms that lead to a diff. Each stays open under it, so nothing that was typed is lost."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textual.suggester import SuggestFromList

from ...core.features.records.new_entry import NEW_STATUSES, NEW_TYPES, Draft
from ...core.model.entry import EVIDENCE
from ...core.system.text import printable, shorten
from ...widgets import glyphs
from ...widgets.document import paragraph
from ...widgets.form import ChoiceField, Form
from ...widgets.line_input import LineInput
from ..common.spans import span

_MAX_TOPICS_WIDTH = 140
# A form fits in 80 by 24.
_FORM_LINES, _TEXT_LINES, _FIELD_WIDTH = 20, 12, 56
_EVIDENCE = "Evidence is confirmed if you know the reason, and inferred if you guess it."
_CHOICES = {"type": NEW_TYPES, "status": NEW_STATUSES, "evidence": EVIDENCE}
_PLACEHOLDERS = {
    "title": "the decision or constraint, in one line",
    "reason": "why it is so",
    "topic": "the topic to file it under, existing or new; → completes",
    "rejected": "optional: an alternative, and why it was rejected",
    "text": "optional: a longer description",
}


class RecordForm(Form):
    """A form whose Enter shows a diff, and whose Esc warns before it discards text."""

    HINT = "↑↓ field · ←→ choose · enter see the diff · esc cancel"

    def __init__(
        self,
        title: str,
        fields: Mapping[str, ChoiceField | LineInput],
        remarks: Sequence[str],
        submit: Callable[["RecordForm"], None],
    ) -> None:
        super().__init__(printable(title), fields)
        self._remarks, self._submit = remarks, submit
        self._disposable = self.values

    async def action_dismiss(self, result: None = None) -> None:
        if self.values == self._disposable:
            await super().action_dismiss(result)
        else:
            self._catch_up()
            self._disposable = self.values
            self.text.show([paragraph(span("Esc again discards what you typed.", "warn"))])

    def on_mount(self) -> None:
        self.text.styles.height = min(_TEXT_LINES, _FORM_LINES - len(self._fields))
        for field in self._fields.values():
            if isinstance(field, LineInput) and len(field.value) > _FIELD_WIDTH:
                field.cursor_position = 0
        self.edited("")

    def edited(self, field: str) -> None:
        self.text.show([paragraph(span(one, "muted")) for one in self._remarks], in_place=True)

    def refuse(self, fault: str) -> None:
        self.text.show([paragraph(span(glyphs.failure(fault), "bad"))])
        if named := re.search(rf"\b(?:{'|'.join(self._fields)})\b", fault):
            self.set_focus(self._fields[named[0]])

    async def action_save(self) -> None:
        if self.is_active:
            self._submit(self)


def entry_form(
    title: str,
    start: Draft,
    topics: Sequence[str],
    submit: Callable[[RecordForm, Draft], None],
    remarks: Sequence[str] = (),
) -> RecordForm:
    """`remarks` stand below the fields, after the topics."""
    shown = {name: printable(getattr(start, name)).strip() for name in (*_PLACEHOLDERS, *_CHOICES)}
    fields: dict[str, ChoiceField | LineInput] = {
        name: LineInput(shown[name], placeholder=hint, select_on_focus=False)
        for name, hint in _PLACEHOLDERS.items()
    }
    if isinstance(topic := fields["topic"], LineInput):
        topic.suggester = SuggestFromList(map(printable, topics))
    for name, options in _CHOICES.items():
        fields[name] = ChoiceField([one for one in options if one != shown[name]], shown[name])

    def submitted(form: RecordForm) -> None:
        # A reason that nobody touched keeps its line breaks, which the field cannot hold.
        typed: dict[str, Any] = {
            name: value
            for name, value in form.values.items()
            if value != shown[name] and (value or name not in _CHOICES)
        }
        submit(form, start._replace(**typed))

    known = f"Topics: {shorten(', '.join(topics), _MAX_TOPICS_WIDTH)}" if topics else ""
    told = [
        known or "Each topic is one Markdown file, which ktw creates for you.",
        *(remarks or [_EVIDENCE]),
    ]
    return RecordForm(title, fields, told, submitted)


def reason_form(title: str, submit: Callable[[RecordForm, str], None]) -> RecordForm:
    form = RecordForm(
        f"Retire “{shorten(title, 50)}”",
        {"reason": LineInput(placeholder="why nothing replaces it")},
        ["Its status becomes superseded, with no replacement."],
        lambda form: submit(form, form.values["reason"]),
    )
    form.HINT = "enter see the diff · esc cancel"
    return form
