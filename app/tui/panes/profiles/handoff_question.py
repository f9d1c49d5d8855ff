"""The question whether a conversation may go to a model, so that it gets a handoff."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.app import App

from ....core.features.models.providers import is_agent
from ....core.features.profiles import consent, readout
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.readout import Fact
from ....core.features.profiles.records import Unsent
from ....core.llm.model import Model
from ....core.system.text import printable
from ...common import toasts
from ...monitors.profiles import ProfileMonitor
from .dialogs import ActionRunner, QuestionDialog


class _Answer(NamedTuple):
    text: str
    act: Callable[[], None]


class HandoffQuestion:
    """Asks about one topic's last conversation, and offers to take back a remembered answer."""

    def __init__(self, app: App[None], monitor: ProfileMonitor, status: TopicStatus) -> None:
        self._app, self._monitor, self._status = app, monitor, status
        self._errands = ActionRunner(app, monitor)
        self._subject = monitor.desk, self._errands.caller, status.topic.name

    def ask(self) -> None:
        self._app.run_worker(self._ask(), group="profiles", exit_on_error=False)

    async def _ask(self) -> None:
        overview, topic = self._monitor.snapshot.overview, self._status.topic
        remembered = readout.remembered_facts(overview.remembered) if overview else []
        facts, answers = [], []
        if unsent := topic.unsent:
            models = await asyncio.to_thread(self._models, unsent)
            facts = [
                Fact("", "A model has to read the whole conversation. Secrets are masked first."),
                Fact("size", unsent.size),
            ]
            if not models:
                facts.append(Fact("note", f"{unsent.agent} is not installed", tone="warn"))
            for model in models:
                answers += [self._sending(unsent, model, always=one) for one in (False, True)]
            decline = partial(self._errands.run, partial(consent.decline, *self._subject))
            never = partial(consent.decline, *self._subject, remember=True)
            answers += [
                _Answer("Do not send it", decline),
                _Answer(f"Never send {unsent.agent} sessions", partial(self._errands.run, never)),
            ]
        if remembered:
            forget = partial(consent.remember_for_all, *self._subject[:2], None)
            answers.append(
                _Answer("Forget that, and ask again", partial(self._errands.run, forget))
            )
        if not answers:
            self._errands.tell("No conversation of this topic waits for a handoff.")
            return

        def chosen(choice: str | None) -> None:
            if choice:
                answers[int(choice)].act()

        title = f"Write a handoff for {topic.name}?" if unsent else "When a session ends"
        choices = {str(at): answer.text for at, answer in enumerate(answers)}
        self._app.push_screen(QuestionDialog(title, [*facts, *remembered], choices), chosen)

    def _models(self, unsent: Unsent) -> list[Model]:
        from ....core.features.profiles.extraction import offered_models

        return offered_models(unsent.conversation, self._status.settings)

    def _sending(self, unsent: Unsent, model: Model, *, always: bool) -> _Answer:
        provider = model.choice.provider
        means = (
            f"the session's own {provider}"
            if is_agent(provider)
            else model.choice.key_env or "its API"
        )

        def send() -> None:
            outcome = consent.send(*self._subject, provider, remember=always, shown=unsent)
            self._app.call_later(toasts.tell, self._app, printable(f"Handoff {outcome}"))

        def start() -> None:
            toasts.tell(self._app, printable(f"{model.label} is reading the conversation …"))
            self._errands.run(send)

        verb = "Always send" if always else "Send it"
        return _Answer(printable(f"{verb} to {model.recipient}, with {means}"), start)
