"""The question whether a conversation may go to a model, so that it gets a handoff."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.app import App

from ....core.features.models.providers import is_agent
from ....core.features.profiles import consent, wording
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.stored_topic import UnsentConversation
from ....core.features.profiles.wording import Fact
from ....core.llm.model import Model
from ....core.system.text import printable
from ...common import toasts
from ...monitors.profiles import ProfileMonitor
from .dialogs import ActionRunner

_WHY = (
    "A handoff is a summary for the next session. To write one, a model must read the whole "
    "conversation. Secrets are masked first."
)


class HandoffQuestion:
    """Asks about one topic's last conversation, and offers to forget a saved answer."""

    def __init__(self, app: App[None], monitor: ProfileMonitor, status: TopicStatus) -> None:
        self._app, self._monitor, self._status = app, monitor, status
        self._runner = ActionRunner(app, monitor)
        self._subject = monitor.controller, self._runner.caller, status.topic.name

    def ask(self) -> None:
        self._app.run_worker(self._ask(), group="profiles", exit_on_error=False)

    async def _ask(self) -> None:
        overview, topic = self._monitor.snapshot.overview, self._status.topic
        facts = wording.remembered_facts(overview.remembered) if overview else []
        run, is_saved = self._runner.run, bool(facts)
        choices: dict[str, Callable[[], None]] = {}
        if unsent := topic.unsent:
            facts = [Fact("", _WHY), Fact("size", unsent.size), *facts]
            if not (models := await asyncio.to_thread(self._models, unsent)):
                facts.append(Fact("note", f"{unsent.agent} is not installed", tone="warn"))
            for model in models:
                send, where = partial(self._send, unsent, model), _destination(model)
                choices[f"Send it to {where}"] = partial(send, always=False)
                choices[f"Always send to {where}"] = partial(send, always=True)
            decline = partial(run, consent.decline, *self._subject)
            choices["Do not send it"] = decline
            choices[f"Never send {unsent.agent} conversations"] = partial(decline, remember=True)
        if is_saved:
            forget = partial(run, consent.remember_for_all, *self._subject[:2], None)
            choices["Forget that answer, and ask again"] = forget
        title = f"Write a handoff for {topic.name}?" if unsent else "When a session ends"
        if choices:
            self._runner.ask(title, facts, choices)
        else:
            self._runner.tell("No conversation of this topic needs a handoff.")

    def _models(self, unsent: UnsentConversation) -> list[Model]:
        from ....core.features.profiles.extraction import offered_models

        return offered_models(unsent.conversation, self._status.settings)

    def _send(self, unsent: UnsentConversation, model: Model, *, always: bool) -> None:
        def send() -> None:
            provider = model.choice.provider
            outcome = consent.send(*self._subject, provider, remember=always, shown=unsent)
            self._app.call_later(toasts.tell, self._app, printable(f"Handoff {outcome}"))

        toasts.tell(self._app, printable(f"{model.label} is reading the conversation …"))
        self._runner.run(send)


def _destination(model: Model) -> str:
    if is_agent(provider := model.choice.provider):
        return f"{model.recipient}, with your {provider} login"
    return f"{model.recipient}, with {model.choice.key_env or 'its API'}"
