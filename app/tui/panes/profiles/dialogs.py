"""Questions about profiles. Each opens only when the user asks for it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from textual.app import App

from ....core.features.profiles import controls, readout
from ....core.features.profiles.authority import current_caller
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.readout import Fact
from ....core.system.errors import KtwError, NeedsConfirmation
from ....core.system.text import printable
from ....widgets.dialogs import Picker
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.spans import BLANK, wrapped
from ...common.toasts import warn
from ...monitors.profiles import ProfileMonitor

_WIDTH = 66


class QuestionDialog(Picker):
    """The first choice is the one that a stray Enter picks."""

    def __init__(self, title: str, facts: Iterable[Fact], choices: Mapping[str, str]) -> None:
        super().__init__(printable(title), _rows(facts, choices), "enter choose")


def _rows(facts: Iterable[Fact], choices: Mapping[str, str]) -> list[Row]:
    rows = [
        Row(wrapped(f"{label:<11}" if label else "", _with_remark(text, remark), tone, _WIDTH))
        for label, text, remark, tone in facts
    ]
    return [*rows, BLANK, *(Row([Line([Span(text, "strong")])], k) for k, text in choices.items())]


def _with_remark(text: str, remark: str) -> str:
    return f"{text} ({remark})" if remark else text


class SwitchQuestion(QuestionDialog):
    def __init__(self, monitor: ProfileMonitor, status: TopicStatus, *, is_live: bool) -> None:
        self._monitor, self.shown, self._is_live = monitor, status, is_live
        super().__init__(f"Switch {status.topic.name} now?", *self._content())

    def _content(self) -> tuple[list[Fact], dict[str, str]]:
        status, is_live = self.shown, self._is_live
        facts = readout.switch_facts(status)
        choices = {
            "wait": "Wait for idle"
            + ", which switches nothing until the mode is live" * (not is_live),
            "now": "Switch now" if is_live else "Go live and switch",
            "cancel": "Cancel, which undoes the pin",
        }
        if status.topic.is_protected:
            facts.append(Fact("note", "it is protected, and will not be switched", tone="warn"))
            del choices["now"]
        elif not is_live:
            facts.append(Fact("note", "going live applies to every topic", tone="warn"))
        return facts, choices

    def on_mount(self) -> None:
        self.set_interval(0.25, self._follow)

    def _follow(self) -> None:
        """It stays open: closing would hand the user's next key to whatever is under it."""
        asked = self.shown.topic.request
        statuses = self._monitor.snapshot.statuses
        same = (s for s in statuses if s.topic.request and asked and s.topic.request.id == asked.id)
        if (status := next(same, None)) is None:
            text = "This prompt is void: the pin or the session has changed."
            self.replace([Row(wrapped("", text, "warn", _WIDTH)), BLANK, _CLOSE])
        elif status.verdict != self.shown.verdict:
            # The cursor goes back to "Wait for idle", so an Enter on its way agrees to nothing new.
            self.shown = status
            self.replace(_rows(*self._content()))


_CLOSE = Row([Line([Span("Close", "strong")])], "close")


class ActionRunner:
    """Runs the core's verbs off the UI thread, and shows how they end."""

    def __init__(self, app: App[None], monitor: ProfileMonitor) -> None:
        self._app, self._monitor = app, monitor
        self.caller = current_caller(has_terminal=True)

    def run(self, work: Callable[..., object]) -> None:
        """`work` takes `confirmed=True` if it can raise NeedsConfirmation."""

        async def errand() -> None:
            refusal = await self._monitor.perform(work)
            if isinstance(refusal, NeedsConfirmation):
                self._ask_again(refusal, work)
            elif refusal and not isinstance(refusal, controls.LaunchFailed):
                self.tell(refusal)

        self._app.run_worker(errand(), group="profiles", exit_on_error=False)

    def tell(self, refusal: KtwError | str) -> None:
        warn(self._app, str(refusal))

    def _ask_again(self, doubt: NeedsConfirmation, work: Callable[..., object]) -> None:
        def chosen(choice: str | None) -> None:
            if choice == "yes":
                self.run(partial(work, confirmed=True))

        choices = {"no": "Leave it", "yes": "Do it anyway"}
        self._app.push_screen(
            QuestionDialog("Are you sure?", [Fact("", str(doubt))], choices), chosen
        )

    def ask_about_switch(self, status: TopicStatus) -> None:
        monitor, name = self._monitor, status.topic.name
        is_live = bool(monitor.snapshot.overview and monitor.snapshot.overview.mode == "live")
        question = SwitchQuestion(monitor, status, is_live=is_live)
        answer = partial(controls.answer, monitor.desk, self.caller, name)
        verbs: dict[str | None, Callable[..., object]] = {
            "wait": partial(answer, "wait"),
            "now": partial(answer, "now", go_live=not is_live),
            "cancel": partial(controls.cancel, monitor.desk, self.caller, name),
        }

        def chosen(choice: str | None) -> None:
            if choice in verbs:
                self.run(partial(verbs[choice], shown=question.shown))

        self._app.push_screen(question, chosen)
