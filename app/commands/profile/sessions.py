"""The `ktw profile` commands that act on a topic's session."""

import os
from functools import partial

from ...core.features.models.providers import PROVIDERS
from ...core.features.profiles import consent, controls
from ...core.features.profiles.orchestrator import wait_for_switch
from ...core.features.profiles.policy import TopicStatus
from ...core.system.errors import BadInput
from ..arguments import option
from .base import TopicAction


class StartSession(TopicAction):
    """Starts the topic's agent."""

    fresh: bool = option("start a new conversation, from the topic's last handoff")

    def act(self) -> None:
        if not controls.start(*self.subject, fresh=self.fresh):
            self.notes = [f"{self.name} was already running"]


class AttachSession(TopicAction):
    """Replaces this process with a tmux client."""

    def act(self) -> None:
        command = controls.attach_command(*self.subject)
        if not self.caller.has_terminal:
            raise BadInput("attaching needs a terminal; `ktw profile screen` prints the screen")
        os.execvp(command[0], command)


class StopSession(TopicAction):
    """Stops the topic's agent, and has a handoff written if the user allows that."""

    confirm: bool = option("stop a busy session without asking; --yes does too")

    def act(self) -> None:
        self.confirming(partial(controls.stop, *self.subject), self.confirm or self.yes)
        settings = self.controller.settings(self.controller.store.topic(self.name))
        if not settings.fault:
            outcome = self.controller.handoffs.extract(self.name, settings.user.extraction_limit)
            self.notes = [outcome and f"handoff {outcome}"]


class ExtractSession(TopicAction):
    """Sends the last conversation to a model, which writes its handoff."""

    provider: str = option(
        "default: [model] in your config, or else the session's own agent", choices=PROVIDERS
    )
    remember: bool = option("do the same whenever a session of this agent ends")

    def act(self) -> None:
        outcome = consent.send(*self.subject, self.provider, remember=self.remember)
        self.notes = [f"handoff {outcome}"]


class ProtectSession(TopicAction):
    """Forbids stopping or switching the session."""

    def act(self) -> None:
        controls.protect(*self.subject, is_protected=True)


class UnprotectSession(TopicAction):
    """Allows stopping and switching the session again."""

    def act(self) -> None:
        controls.protect(*self.subject, is_protected=False)


class SwitchNow(TopicAction):
    """Makes the pending switch at once, and waits for it."""

    go_live: bool = option("first set the mode to live, for every topic")

    def act(self) -> None:
        self.switch(None)

    def switch(self, shown: TopicStatus | None) -> None:
        agreed = controls.answer(*self.subject, "now", shown=shown, go_live=self.go_live)
        wait_for_switch(self.controller, agreed)
        self.notes = [f"switched, {agreed.plan}"]


class WaitForIdle(TopicAction):
    """Leaves the pending switch until the agent is idle."""

    def act(self) -> None:
        controls.answer(*self.subject, "wait")


class CancelSwitch(TopicAction):
    """Drops the pending switch, by going back to the pin that the session runs on."""

    def act(self) -> None:
        controls.cancel(*self.subject)
