"""Editing a pin, with a preview of what it would do to the session."""

from functools import partial

from ....core.agents.models import LEVELS, TIERS
from ....core.agents.table import AGENT_IDS
from ....core.features.profiles import pins, readout
from ....core.features.profiles.authority import current_caller
from ....core.features.profiles.desk import Overview
from ....core.features.profiles.policy import TopicStatus, preview
from ....core.features.profiles.profile import (
    PinChange,
    Profile,
    apply_change,
    change_between,
    parse_profile,
)
from ....core.features.profiles.readout import Fact
from ....core.system.errors import BadInput, NeedsConfirmation
from ....core.system.text import printable
from ....widgets import glyphs
from ....widgets.form import ChoiceField, Form
from ....widgets.line_input import LineInput
from ...monitors.profiles import ProfileMonitor
from .pages import fact_table

_UNPINNED = "unpinned"


def preview_facts(overview: Overview, status: TopicStatus, pin: Profile) -> list[Fact]:
    resolved, verdict = preview(status, pin)
    facts = [*readout.profile_facts(resolved), *readout.verdict_facts(verdict)]
    if verdict.method != "none" and status.topic.is_protected:
        facts.append(Fact("note", "the session is protected, and will not be switched"))
    elif verdict.method != "none" and overview.mode != "live":
        facts.append(Fact("note", f"the mode is {overview.mode}, so nothing is stopped"))
    return facts


class PinEditor(Form):
    def __init__(
        self, monitor: ProfileMonitor, overview: Overview, status: TopicStatus, start: Profile
    ) -> None:
        fields: dict[str, ChoiceField | LineInput] = {
            "framework": ChoiceField(AGENT_IDS, _UNPINNED),
            "tier": ChoiceField(TIERS, _UNPINNED),
            "model": LineInput(start.model, placeholder="or a model's name, instead of a tier"),
            "thinking": ChoiceField(LEVELS, _UNPINNED),
        }
        super().__init__(printable(f"Pin {status.topic.name}"), fields)
        self._monitor, self._overview, self._status = monitor, overview, status
        self._before, self._pin = status.topic.pin, start
        self._fault, self._notes, self._is_confirmed = "", list[str](), False

    def on_mount(self) -> None:
        self.fill(self._pin.named)
        self._draw()
        self.set_interval(0.5, self._follow_session)

    def _follow_session(self) -> None:
        """The loss depends on what the agent is doing now."""
        overview = self._monitor.snapshot.overview
        if overview and overview is not self._overview:
            self._overview = overview
            self._status = overview.status_of(self._status.topic.name, self._monitor.desk.clock())
            self._draw()

    def edited(self, field: str) -> None:
        values = self.values
        default = self._status.settings.default_framework(self._status.topic.name)
        # A model that was refused may suit the framework that is chosen next.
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
        facts = preview_facts(self._overview, self._status, self._pin)
        notes = [Fact("note", note, tone="warn") for note in self._notes]
        fault = self._fault or refusal
        shown = [Fact(glyphs.FAILED.text, fault, tone="bad")] if fault else [*facts, *notes]
        self.text.show([fact_table(shown)], in_place=True)

    async def action_save(self) -> None:
        if self._fault or not self.is_active:
            return
        write = partial(
            pins.change_pin,
            self._monitor.desk,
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
