"""The `ktw profile` commands that act on a topic's session."""

import os
import shlex
from functools import partial

from ...core.features.models.providers import PROVIDERS
from ...core.features.profiles import consent, controls, prompts
from ...core.features.profiles.orchestrator import wait_for_switch
from ...core.features.profiles.policy import TopicStatus
from ...core.features.profiles.settings import StartIn
from ...core.system.errors import BadInput, Refused
from ..arguments import one_of, option, positional
from ..reply import Block, Reply
from .base import TopicAction, TopicResult

_TOLD_LINES = 40


class StartSession(TopicAction):
    """Starts the topic's agent."""

    DETAILS = """\
A topic starts in the folder that it last worked in. A new one takes the
current checkout, or gets a worktree and branch if another agent runs there."""

    fresh: bool = option("start a new conversation, from the topic's last handoff")
    prompt: str | None = option("the agent's first prompt", metavar="TEXT")
    where: StartIn | None = one_of(
        {
            "worktree": "in a worktree and branch of its own",
            "here": "in the current checkout, even if another agent runs there",
        }
    )
    new: bool = option("the topic is new, although its name is close to a known one")

    def _check_spelling(self) -> None:
        from ...core.features.profiles.typos import topic_meant

        if not self.new and (
            meant := topic_meant(self.controller, self.context.workspace, self.name)
        ):
            if not self.caller.has_terminal:
                raise Refused(
                    f"did you mean {meant}? To start {self.name} as a new topic, add --new"
                )
            self.ask(f"{self.name} is not a known topic, but {meant} is. Start {self.name} anyway?")

    def act(self) -> None:
        self._check_spelling()
        if not controls.start(
            *self.subject, fresh=self.fresh, where=self.where, prompt=self.prompt
        ):
            if self.prompt:
                prompts.send(*self.subject, self.prompt)
            self.notes = [f"{self.name} was already running"]


class SendPrompt(TopicAction):
    """Gives the running agent a prompt."""

    DETAILS = "It never types into a question of the agent's, or over a half-typed prompt."

    text: str = positional("or - for standard input", metavar="TEXT")
    wait: bool = option("if the agent is at work, wait until it is idle")

    def act(self) -> None:
        text = self.context.read_file("-", prompts.MAX_BYTES) if self.text == "-" else self.text
        try:
            prompts.send(*self.subject, text, wait=self.wait)
        except prompts.NotReady as refusal:
            raise Refused(f"{refusal}; add --wait to send it once the agent is idle") from None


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
        stop = partial(controls.stop_and_hand_off, *self.subject)
        outcome = self.confirming(stop, self.confirm or self.yes)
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

    go_live: bool = option("first do what `ktw profile mode live` does, for every topic")

    told = ""

    def act(self) -> None:
        self.switch(None)

    def switch(self, shown: TopicStatus | None) -> None:
        if self.go_live:
            with self.controller.auditing(self.name, "switch-now"):
                controls.check_switchable(self.controller.status(self.name), self.caller, shown)
            self.set_live(but=self.name)
        agreed = controls.answer(*self.subject, "now", shown=shown)
        wait_for_switch(self.controller, agreed)
        self.notes = [f"switched, {agreed.plan}"]
        if session := self.controller.store.topic(self.name).session:
            self.told = self.controller.host.told(session)

    def reply(self, result: TopicResult) -> Reply:
        reply, lines = super().reply(result), self.told.split("\n")
        if not self.told:
            return reply
        more = f"… `ktw profile told {shlex.quote(self.name)}` prints all {len(lines):,} lines"
        excerpt = [*lines[:_TOLD_LINES], *[more] * (len(lines) > _TOLD_LINES)]
        return reply._replace(
            lines=[*reply.lines, "", "The new agent was told:", "", Block("\n".join(excerpt))],
            json=lambda: {**(reply.json() if reply.json else {}), "told": self.told},
        )


class WaitForIdle(TopicAction):
    """Leaves the pending switch until the agent is idle."""

    def act(self) -> None:
        controls.answer(*self.subject, "wait")


class CancelSwitch(TopicAction):
    """Drops the pending switch, by going back to the pin that the session runs on."""

    def act(self) -> None:
        controls.cancel(*self.subject)
