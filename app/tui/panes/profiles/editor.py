"""Editing a pin, with a preview of what it would do to the session."""

from functools import partial

from ....core.agents.levels import LEVELS, TIERS
from ....core.agents.table import AGENT_IDS
from ....core.features.profiles import pins, wording
from ....core.features.profiles.permissions import current_caller
from ....core.features.profiles.policy import TopicStatus, preview
from ....core.features.profiles.profile import (
    PinChange,
    Profile,
    apply_change,
    change_between,
    parse_profile,
)
from ....core.features.profiles.wording import Fact
from ....core.system.errors import BadInput, NeedsConfirmation
from ....core.system.text import printable
from ....widgets import glyphs
from ....widgets.document import paragraph
from ....widgets.form import ChoiceField, Form
from ....widgets.line_input import LineInput
from ...monitors.profiles import ProfileMonitor
from .pages import fact_table

_NOT_SET = "not set"


def preview_facts(status: TopicStatus, pin: Profile, notes: list[str]) -> list[Fact]:
    after = preview(status, pin)
    return [
        Fact("result", after.resolved.target.text),
        *wording.switch_facts(after),
        *(Fact("note", note, tone="warn") for note in (*after.resolved.notes, *notes)),
    ]


class PinEditor(Form):
    """The form for a topic's agent, model and thinking level."""

    LABELS = {"framework": "agent", "tier": "model", "model": "or name"}  # noqa: RUF012

    def __init__(self, monitor: ProfileMonitor, status: TopicStatus, start: Profile) -> None:
        fields: dict[str, ChoiceField | LineInput] = {
            "framework": ChoiceField(AGENT_IDS, _NOT_SET),
            "tier": ChoiceField(TIERS, _NOT_SET),
            "model": LineInput(start.model, placeholder="any model's name, such as opus"),
            "thinking": ChoiceField(LEVELS, _NOT_SET),
        }
        super().__init__(printable(f"Choose the agent and model for {status.topic.name}"), fields)
        self._monitor, self._status = monitor, status
        self._before, self._pin = status.topic.pin, start
        self._fault, self._notes, self._is_confirmed = "", list[str](), False

    def on_mount(self) -> None:
        self.fill(self._pin.named)
        self._draw()
        self.set_interval(0.5, self._follow_session)

    def _follow_session(self) -> None:
        """The loss depends on what the agent is doing now."""
        if overview := self._monitor.snapshot.overview:
            before = self._status
            self._status = overview.status_of(before.topic.name, self._monitor.controller.clock())
            if self._status != before:
                self._draw()

    def edited(self, field: str) -> None:
        values = self.values
        default = self._status.settings.default_framework(self._status.topic.name)
        # A model that was refused may suit the agent that is chosen next.
        is_retried = self._fault and field != "tier"
        fields = {field, *(["model"] if is_retried else [])}
        self._fault, self._is_confirmed = "", False
        try:
            given = parse_profile({name: values[name] for name in fields if values[name]})
            change = PinChange(values=given, cleared=tuple(n for n in fields if not values[n]))
            self._pin, self._notes = apply_change(self._pin, change, default)
            is_typed = field == "model"
            self.fill(self._pin.named | ({"model": values["model"]} if is_typed else {}))
        except BadInput as error:
            self._fault = str(error)
        self._draw()

    def _draw(self, refusal: str = "") -> None:
        if fault := self._fault or refusal:
            shown = [Fact(glyphs.FAILED.text, fault, tone="bad")]
        else:
            shown = preview_facts(self._status, self._pin, self._notes)
        self.text.show([paragraph(), fact_table(shown)], in_place=True)

    async def action_save(self) -> None:
        if self._fault or not self.is_active:
            return
        write = partial(
            pins.change_pin,
            self._monitor.controller,
            current_caller(has_terminal=True),
            self._status.topic.name,
            change_between(self._before, self._pin),
            confirmed=self._is_confirmed,
        )
        refusal = await self._monitor.perform(write)
        self._is_confirmed = isinstance(refusal, NeedsConfirmation)
        if refusal:
            self._draw(f"{refusal}{'. Enter saves it anyway.' * self._is_confirmed}")
        elif self.is_active:
            self.dismiss()
