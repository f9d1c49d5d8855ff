"""The form that leads to a diff. It stays open under it, so nothing that was typed is lost."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from ...core.system.text import printable
from ...widgets import glyphs
from ...widgets.document import paragraph
from ...widgets.form import Form, FormField
from ...widgets.line_input import LineInput
from ...widgets.prose_field import ProseField
from ..common.desktop import edited_text
from ..common.spans import span

_FIELD_WIDTH = 56


class RecordForm(Form):
    """A form with prose fields, whose Esc warns before it discards text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", "go on", priority=True),
        Binding("ctrl+s", "finish", "see the diff", priority=True),
        Binding("ctrl+o", "editor", "write in $EDITOR", priority=True),
        Binding("up", "step(-1)", "up", priority=True),
        Binding("down", "step(1)", "down", priority=True),
    ]
    DEFAULT_CLASSES = "-prose"
    HINT = "↑↓ field · ←→ choose · enter see the diff · esc cancel"

    def __init__(
        self,
        title: str,
        fields: Mapping[str, FormField],
        remarks: Sequence[str],
        submit: Callable[["RecordForm"], None],
    ) -> None:
        super().__init__(printable(title), fields)
        self._remarks, self._submit = remarks, submit
        self._disposable = self.values
        self._warnings: Sequence[str] = ()
        self._message = span("")

    async def action_dismiss(self, result: None = None) -> None:
        if self.values == self._disposable:
            await super().action_dismiss(result)
        else:
            self._catch_up()
            self._disposable = self.values
            self._say("Esc again discards what you typed.", "warn")

    def on_mount(self) -> None:
        for field in self._fields.values():
            if isinstance(field, LineInput) and len(field.value) > _FIELD_WIDTH:
                field.cursor_position = 0
        self.edited("")

    @on(events.DescendantFocus)
    def _show_hint(self) -> None:
        self.query_one(Vertical).border_subtitle = self.hint()

    def hint(self) -> str:
        if not isinstance(self.focused, ProseField):
            return self.HINT
        enter = "enter new line · ^s" if self.focused.text else "enter or ^s"
        tab = "tab field · " * (len(self._fields) > 1)
        return f"{tab}{enter} see diff · ^o $EDITOR · esc cancel"

    @on(ProseField.Changed)
    def _prose_changed(self, event: ProseField.Changed) -> None:
        event.stop()
        self._catch_up()
        self._show_hint()

    def edited(self, field: str) -> None:
        self._say("", "")

    def warn(self, warnings: Sequence[str]) -> None:
        """They stand first among the remarks, until others take their place."""
        self._warnings = warnings
        self._say(self._message.text, self._message.style)

    def refuse(self, fault: str) -> None:
        self._say(glyphs.failure(fault), "bad")
        if named := re.search(rf"\b(?:{'|'.join(self._fields)})\b", fault):
            self.set_focus(self._fields[named[0]])

    def _say(self, message: str, style: str) -> None:
        self._message = span(message, style)
        warnings = [span(glyphs.warning(one), "warn") for one in self._warnings]
        remarks = [span(one, "muted") for one in self._remarks if not message]
        self.text.show([*map(paragraph, [self._message] * bool(message) + warnings + remarks)])

    def action_step(self, step: int) -> None:
        if not (isinstance(self.focused, ProseField) and self.focused.step(step)):
            (self.focus_next if step > 0 else self.focus_previous)()

    async def action_enter(self) -> None:
        if isinstance(self.focused, ProseField) and self.focused.text:
            self.focused.type_text("\n")
        else:
            await self.action_finish()

    def action_editor(self) -> None:
        """For the prose field that has the focus, or else for the reason."""
        field = self.focused if isinstance(self.focused, ProseField) else self._fields["reason"]
        text, failure = edited_text(self.app, field.value)
        field.value = text
        self._catch_up()
        if failure:
            self.refuse(failure)

    async def action_save(self) -> None:
        if self.is_active:
            self._submit(self)
