"""A dialog of labelled fields above a text that its owner keeps up to date."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widgets import Input, Label

from .document import DocumentView
from .line_input import LineInput
from .styled_text import Line, Span, SpanView, target_of

if TYPE_CHECKING:
    from .prose_field import ProseField

FormField: TypeAlias = "ChoiceField | LineInput | ProseField"


class ChoiceField(SpanView, can_focus=True):
    """A field for choosing one of a few words, or none."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "previous"),
        Binding("right,l,space", "step(1)", "next"),
    ]

    class Changed(Message):
        """Another option was chosen."""

    def __init__(self, options: Sequence[str], none: str) -> None:
        super().__init__()
        self._options, self._none = ["", *options], none
        self.value = ""

    def action_step(self, step: int) -> None:
        self._choose(self._options.index(self.value) + step)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if target := target_of(event.style):
            self._choose(int(target))

    def choose(self, option: str) -> None:
        self._choose(self._options.index(option))

    def _choose(self, at: int) -> None:
        self.value = self._options[at % len(self._options)]
        self.refresh()
        self.post_message(self.Changed())

    def render_line(self, y: int) -> Strip:
        spans = [
            Span(f"[{option or self._none}]", "strong accent", str(at))
            if option == self.value
            else Span(f" {option or self._none} ", "muted", str(at))
            for at, option in enumerate(self._options)
        ]
        return self.paint(Line(spans), self.size.width, self.base)


class Form(ModalScreen[None]):
    """The base of every form. A subclass reacts in `edited` and `action_save`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "cancel", priority=True),
        Binding("enter,ctrl+s", "finish", "save", priority=True),
        Binding("up", "app.focus_previous", "previous field", priority=True),
        Binding("down", "app.focus_next", "next field", priority=True),
        Binding("pageup", "page(-1)", "scroll up", priority=True),
        Binding("pagedown", "page(1)", "scroll down", priority=True),
    ]
    HINT = "↑↓ field · ←→ choose · enter save · esc cancel"
    LABELS: ClassVar[Mapping[str, str]] = {}
    """For the fields whose label is not their name."""

    def __init__(self, title: str, fields: Mapping[str, FormField]) -> None:
        super().__init__()
        self._title, self._fields = title, fields
        self._told = self.values
        self.text = DocumentView()
        self.text.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = Content(self._title)
            frame.border_subtitle = self.HINT
            for name, field in self._fields.items():
                yield Horizontal(Label(self.LABELS.get(name, name)), field)
            yield self.text

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for row in self.query(Horizontal):
            row.set_class(event.widget in row.children, "-current")

    @property
    def values(self) -> dict[str, str]:
        return {name: field.value.strip() for name, field in self._fields.items()}

    def fill(self, values: Mapping[str, str]) -> None:
        with self.prevent(Input.Changed):
            for name, field in self._fields.items():
                if field.value.strip() != values.get(name, ""):
                    field.value = values.get(name, "")
                    field.refresh()
        self._told = self.values

    @on(ChoiceField.Changed)
    @on(Input.Changed)
    def _changed(self, event: ChoiceField.Changed | Input.Changed) -> None:
        event.stop()
        self._catch_up()

    def _catch_up(self) -> None:
        for name in self._fields:
            if self.values[name] != self._told[name]:
                self._told[name] = self.values[name]
                self.edited(name)

    async def action_finish(self) -> None:
        """In a burst of keys, the messages about the last edits are yet to come."""
        self._catch_up()
        await self.action_save()

    def action_page(self, pages: int) -> None:
        self.text.scroll_relative(y=pages * (self.text.size.height - 1), animate=False)

    def edited(self, field: str) -> None:
        pass

    async def action_save(self) -> None:
        raise NotImplementedError
