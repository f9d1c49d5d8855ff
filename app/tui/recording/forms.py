"""The forms for a new record, and for the reason of a new status."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.suggester import SuggestFromList

from ...core.features.records import draft_file
from ...core.features.records.new_entry import CHOICES, similar_to_draft
from ...core.features.records.plan import Similar
from ...core.features.records.record_draft import Draft
from ...core.index.workspace import Workspace
from ...core.model.entry import SUPERSEDED
from ...core.system.text import printable, shorten
from ...widgets.form import ChoiceField, FormField
from ...widgets.line_input import LineInput
from ...widgets.prose_field import ProseField
from ..common.finders import entry_finder
from ..common.jobs import DebouncedWorker
from .record_form import RecordForm

_MAX_TOPICS_WIDTH = 140
_TYPING_PAUSE = 0.3
_EVIDENCE = "Evidence is confirmed if you know the reason, and inferred if you guess it."
_PLACEHOLDERS = {
    "title": "the decision or constraint, in one line",
    "reason": "why it is so",
    "topic": "an existing topic or a new one; → completes",
    "rejected": "optional: an alternative, and why it was rejected",
    "text": "optional: a longer description",
    "code": "optional: files and symbols, separated by commas",
    "see": "optional: related records; enter picks one",
    "supersedes": "optional: records that it replaces; enter picks one",
    "revisit_when": "optional: what would make it worth another look",
}
_PROSE = ("reason", "rejected", "text")
_QUESTIONS = {"see": "Which record is related?", "supersedes": "Which record does it replace?"}


class EntryForm(RecordForm):
    """The fields of a new record. While they are typed, it names similar records and topics."""

    LABELS: ClassVar[Mapping[str, str]] = {"revisit_when": "revisit when"}

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        start: Draft,
        topics: Sequence[str],
        submit: Callable[[RecordForm, Draft], None],
        remarks: Sequence[str] = (),
    ) -> None:
        """`remarks` stand below the fields, after the topics."""
        fields = {name: _field(name, getattr(start, name)) for name in (*_PLACEHOLDERS, *CHOICES)}
        if isinstance(topic := fields["topic"], LineInput):
            topic.suggester = SuggestFromList(map(printable, topics))
        known = f"Topics: {shorten(', '.join(topics), _MAX_TOPICS_WIDTH)}" if topics else ""
        told = [
            known or "Each topic is one Markdown file, which ktw creates for you.",
            *(remarks or [_EVIDENCE]),
        ]
        super().__init__(title, fields, told, lambda form: submit(form, self.draft))
        self._workspace, self._start = workspace, start
        self._shown = {name: field.value for name, field in fields.items()}
        self._similar = DebouncedWorker[Similar](
            self, "similar", lambda found: self.warn(found.notes), lambda _: self.warn(())
        )

    @property
    def draft(self) -> Draft:
        typed: dict[str, Any] = {
            name: draft_file.split(value) if name in draft_file.LISTS else value
            for name, field in self._fields.items()
            if (value := field.value) != self._shown[name]
        }
        return self._start._replace(**typed)

    def edited(self, field: str) -> None:
        super().edited(field)
        work = partial(similar_to_draft, self._workspace, self.draft)
        self._similar.request(work, after=_TYPING_PAUSE)

    @property
    def _link_field(self) -> str:
        return next((name for name in _QUESTIONS if self._fields[name] is self.focused), "")

    def hint(self) -> str:
        picking = "↑↓ field · enter pick a record · ^s see the diff · esc cancel"
        return picking if self._link_field else super().hint()

    async def action_enter(self) -> None:
        def add(chosen: str | None) -> None:
            if chosen:
                field.value = draft_file.joined([*draft_file.split(field.value), chosen])

        if not (name := self._link_field):
            await super().action_enter()
            return
        field = self._fields[name]
        finder = entry_finder(
            self._workspace, _QUESTIONS[name], lambda hit: name == "see" or hit.status != SUPERSEDED
        )
        self.app.push_screen(finder, add)


def _field(name: str, start: Any) -> FormField:
    if name in CHOICES:
        return ChoiceField([one for one in CHOICES[name] if one != start], start)
    if name in _PROSE:
        return ProseField(printable(start, multiline=True).strip("\n"), _PLACEHOLDERS[name])
    text = draft_file.joined(start) if name in draft_file.LISTS else start
    return LineInput(printable(text), placeholder=_PLACEHOLDERS[name], select_on_focus=False)


def reason_form(
    title: str, status: str, submit: Callable[[RecordForm, str], None], *, is_needed: bool
) -> RecordForm:
    field = ProseField(placeholder="why nothing replaces it" if is_needed else "optional: why")
    remark = "The reason is added to the record, with today's date."
    return RecordForm(
        f"Mark “{shorten(title, 40)}” {status}",
        {"reason": field},
        ["Its status becomes superseded, with no replacement." if is_needed else remark],
        lambda form: submit(form, field.value),
    ).add_class("-one-field")
