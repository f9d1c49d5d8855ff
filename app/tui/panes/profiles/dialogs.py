"""The Profiles pane's questions. Each opens only when the user asks for it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from textual.app import App

from ....core.features.profiles import controls, wording
from ....core.features.profiles.permissions import current_caller
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.wording import Fact
from ....core.system.errors import NeedsConfirmation
from ....core.system.text import printable
from ....widgets.dialogs import Picker
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.spans import BLANK, wrapped
from ...common.toasts import warn
from ...monitors.profiles import ProfileMonitor

_WIDTH = 66

Choices = Mapping[str, Callable[[], object] | None]
"""Each choice's text, and what it does."""


class QuestionDialog(Picker):
    """Some facts, and choices. The first choice is the one that a stray Enter picks."""

    def __init__(self, title: str, facts: Iterable[Fact], choices: Mapping[str, str]) -> None:
        super().__init__(printable(title), _rows(facts, choices), "enter choose")


def _rows(facts: Iterable[Fact], choices: Mapping[str, str]) -> list[Row]:
    rows = [
        Row(wrapped(f"{fact.label:<11}" if fact.label else "", fact.full_text, fact.tone, _WIDTH))
        for fact in facts
    ]
    return [*rows, BLANK, *(Row([Line([Span(text, "strong")])], k) for k, text in choices.items())]


class SwitchQuestion(QuestionDialog):
    """Asks whether to switch a session now, later or not at all."""

    def __init__(self, monitor: ProfileMonitor, status: TopicStatus) -> None:
        self._monitor, self.shown = monitor, status
        super().__init__(f"Switch {status.topic.name} now?", *self._content())

    def _content(self) -> tuple[list[Fact], dict[str, str]]:
        status, is_live = self.shown, self.shown.mode == "live"
        session = status.topic.session
        facts = [
            Fact("from", session.target.text if session else ""),
            Fact("to", f"{status.resolved.target.text}, {status.plan.how}"),
            Fact("session", status.state_text, status.state_detail),
            *wording.loss_facts(status.plan),
        ]
        choices = {
            "wait": "Switch when the agent is idle" if is_live else "Not now; keep the new pin",
            "now": "Switch now",
            "cancel": "Do not switch; go back to the old pin",
        }
        if status.topic.is_protected:
            facts.append(Fact("note", "It is protected, and will not be switched.", tone="warn"))
            del choices["now"]
        elif status.mode == "off":
            facts.append(Fact("note", "Nothing is switched while the mode is off.", tone="warn"))
            del choices["now"]
        return facts, choices

    def on_mount(self) -> None:
        self.set_interval(0.25, self._follow)

    def _follow(self) -> None:
        """It stays open: closing would hand the user's next key to whatever is under it."""
        asked = self.shown.topic.request
        statuses = self._monitor.snapshot.statuses
        same = (s for s in statuses if s.topic.request and asked and s.topic.request.id == asked.id)
        if (status := next(same, None)) is None:
            text = "This question is out of date: the pin or the session has changed."
            self.replace([Row(wrapped("", text, "warn", _WIDTH)), BLANK, _CLOSE])
        elif status.plan != self.shown.plan:
            # The cursor goes back to waiting, so that a late Enter agrees to nothing new.
            self.shown = status
            self.replace(_rows(*self._content()))


_CLOSE = Row([Line([Span("Close", "strong")])], "close")


class ActionRunner:
    """Runs actions off the UI thread, asks their questions, and shows their refusals."""

    def __init__(self, app: App[None], monitor: ProfileMonitor) -> None:
        self.app, self._monitor = app, monitor
        self.caller = current_caller(has_terminal=True)

    def run(self, work: Callable[..., object], *arguments: object, **options: object) -> None:
        """`work` must take `confirmed=True` if it can raise NeedsConfirmation."""
        call = partial(work, *arguments, **options)

        async def job() -> None:
            refusal = await self._monitor.perform(call)
            if isinstance(refusal, NeedsConfirmation):
                again = partial(self.run, call, confirmed=True)
                facts = [Fact("", str(refusal))]
                self.ask("Are you sure?", facts, {"No": None, "Yes, do it anyway": again})
            elif refusal and not isinstance(refusal, controls.LaunchFailed):
                self.tell(str(refusal))

        self.app.run_worker(job(), group="profiles", exit_on_error=False)

    def tell(self, refusal: str) -> None:
        warn(self.app, refusal)

    def ask(self, title: str, facts: Iterable[Fact], choices: Choices) -> None:
        def chosen(choice: str | None) -> None:
            if choice and (act := choices[choice]):
                act()

        texts = {text: printable(text) for text in choices}
        self.app.push_screen(QuestionDialog(title, facts, texts), chosen)

    def ask_about_switch(self, status: TopicStatus) -> None:
        question = SwitchQuestion(self._monitor, status)
        subject = self._monitor.controller, self.caller, status.topic.name

        def chosen(choice: str | None) -> None:
            shown = question.shown
            if choice == "cancel":
                self.run(controls.cancel, *subject, shown=shown)
            elif choice in ("now", "wait"):
                self.run(controls.answer, *subject, choice, shown=shown)

        self.app.push_screen(question, chosen)
