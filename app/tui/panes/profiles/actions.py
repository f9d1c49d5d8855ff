"""What the keys of the Profiles pane do to the selected topic."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import App

from ....core.features.profiles import controls, phrases, pins
from ....core.features.profiles.desk import Overview
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.profile import PinChange, Profile, apply_change
from ....core.features.profiles.readout import Fact
from ....core.features.profiles.records import MODES
from ....core.system.errors import BadInput
from ....widgets import glyphs
from ...common import keys, toasts
from ...common.desktop import Desktop
from ...monitors.profiles import ProfileMonitor
from .dialogs import ActionRunner, QuestionDialog
from .editor import PinEditor, preview_facts
from .handoff_question import HandoffQuestion

_MODE_TEXTS = {
    "off": "off      pins apply at the next start only",
    "dry-run": "dry-run  show what would happen, and stop nothing",
    "live": "live     switch idle sessions, and ask about busy ones",
}


class TopicActions:
    def __init__(
        self, app: App[None], monitor: ProfileMonitor, overview: Overview, status: TopicStatus
    ) -> None:
        self._app, self._monitor, self._overview, self._status = app, monitor, overview, status
        self._errands = ActionRunner(app, monitor)
        self._subject = monitor.desk, self._errands.caller, status.topic.name

    def _run(self, verb: Callable[..., object], *arguments: object, **options: object) -> None:
        self._errands.run(partial(verb, *self._subject, *arguments, **options))

    def edit(self, start: Profile | None = None) -> None:
        pin = self._status.topic.pin if start is None else start
        self._app.push_screen(PinEditor(self._monitor, self._overview, self._status, pin))

    def clear(self) -> None:
        self.edit(Profile())

    def start(self, *, fresh: bool = False) -> None:
        if self._status.is_running:
            cure = f"{keys.key('attach')} attaches to it, and {keys.key('stop')} stops it"
            self._errands.tell(f"It is running already; {cure}.")
        else:
            toasts.tell(self._app, f"Starting the agent on {self._status.topic.name} …")
            self._run(controls.start, fresh=fresh)

    def start_fresh(self) -> None:
        self.start(fresh=True)

    def stop(self) -> None:
        self._run(controls.stop)

    def handoff(self) -> None:
        HandoffQuestion(self._app, self._monitor, self._status).ask()

    def protect(self) -> None:
        self._run(controls.protect, is_protected=not self._status.topic.is_protected)

    def undo(self) -> None:
        self._run(pins.undo)

    def reapply(self) -> None:
        self._run(pins.reapply)

    def attach(self, desktop: Desktop) -> None:
        desktop.hand_over(partial(controls.attach_command, *self._subject))

    def answer(self) -> None:
        if self._status.step == "none":
            self._errands.tell(f"No switch waits: {self._status.verdict.reason}.")
        else:
            self._errands.ask_about_switch(self._status)

    def say(self, text: str) -> bool:
        """False for a text that means nothing."""
        if (meaning := phrases.understand(text)) is None:
            self._errands.tell(f"Nothing was done. Try {phrases.EXAMPLES}.")
        elif (change := meaning.change) is None:
            self.answer()
        else:
            verbs = {"confirm": partial(self._run, pins.change_pin, change)}
            self._propose(change, {"confirm": "Confirm", "leave": "Leave the pin as it is"}, verbs)
        return meaning is not None

    def confirm(self) -> None:
        if (proposal := self._status.topic.proposal) is None:
            self._errands.tell("No proposal waits on this topic.")
        elif proposal.change is None:
            if self._status.step == "none":
                self._run(pins.dismiss, proposal)
            self.answer()
        else:
            verbs = {
                "confirm": partial(self._run, pins.accept, proposal),
                "dismiss": partial(self._run, pins.dismiss, proposal),
            }
            self._propose(proposal.change, {"confirm": "Confirm", "dismiss": "Turn it down"}, verbs)

    def _propose(
        self, change: PinChange, choices: dict[str, str], verbs: Mapping[str, Callable[[], None]]
    ) -> None:
        topic, facts = self._status.topic, [Fact("proposed", str(change), tone="warn")]
        try:
            default = self._status.settings.default_framework(topic.name)
            pin, notes = apply_change(topic.pin, change, default)
            facts += preview_facts(self._overview, self._status, pin)
            facts += [Fact("note", note, tone="warn") for note in notes]
        except BadInput as error:
            facts.append(Fact(glyphs.FAILED.text, str(error), tone="bad"))
            del choices["confirm"]

        def chosen(choice: str | None) -> None:
            if choice and choice in verbs:
                verbs[choice]()

        self._app.push_screen(QuestionDialog(f"Pin {topic.name}?", facts, choices), chosen)


def choose_mode(app: App[None], monitor: ProfileMonitor, overview: Overview) -> None:
    errands = ActionRunner(app, monitor)

    def chosen(choice: str | None) -> None:
        for mode in MODES:
            if mode == choice:
                errands.run(partial(controls.set_mode, monitor.desk, errands.caller, mode))

    choices = {str(overview.mode): _MODE_TEXTS[overview.mode]} | _MODE_TEXTS
    app.push_screen(QuestionDialog("Mode", [Fact("now", overview.mode)], choices), chosen)
