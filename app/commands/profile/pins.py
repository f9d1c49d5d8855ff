"""The `ktw profile` commands that change a pin, or propose a change."""

from functools import partial
from typing import TypeVar

from ...core.agents.levels import LEVELS, TIERS, Thinking, Tier
from ...core.agents.table import AGENT_IDS, AgentId
from ...core.features.profiles import permissions, phrases, pins
from ...core.features.profiles.profile import FIELDS, PinChange, parse_profile
from ...core.features.profiles.stored_topic import Proposal
from ...core.system.errors import BadInput
from ..arguments import option, positional
from ..command import Tool
from ..reply import Reply
from .base import TopicAction, TopicCommand, TopicResult
from .sessions import SwitchNow

_Result = TypeVar("_Result")


class PinFields(TopicCommand[_Result]):
    """The options that give a pin's values."""

    framework: AgentId | None = option(
        f"the agent: {', '.join(AGENT_IDS)}", metavar="AGENT", complete=AGENT_IDS
    )
    model: str | None = option("a model's name; replaces --tier", metavar="NAME")
    tier: Tier | None = option(
        "the agent's usual model (default) or a stronger one (escalated)", complete=TIERS
    )
    thinking: Thinking | None = option(", ".join(LEVELS), metavar="LEVEL", complete=LEVELS)

    def named_change(self, action: str) -> PinChange:
        with self.controller.auditing(self.name, action):
            values = parse_profile({name: getattr(self, name) for name in FIELDS})
            if not values.named:
                flags = ("--" * self.context.is_shell + name for name in FIELDS)
                raise BadInput(f"give at least one of {', '.join(flags)}")
        return PinChange(values=values)


class PinAction(TopicAction):
    """Changes a pin."""

    confirm: bool = option("do not ask, even if this pin has just failed")

    def change(self, change: PinChange, action: str, proposal: Proposal | None = None) -> None:
        write = partial(pins.change_pin, *self.subject, change, action=action, proposal=proposal)
        self.notes = self.confirming(write, self.confirm)


class SetPin(PinAction, PinFields[TopicResult]):
    """Sets the named fields of a pin."""

    DETAILS = "A topic's pin is the agent, model and thinking level that you chose for it."

    def act(self) -> None:
        self.change(self.named_change("set"), "set")


class ClearPin(PinAction):
    """Removes the named fields of a pin, or all."""

    framework: bool = option("only the agent")
    model: bool = option("only the model")
    tier: bool = option("only the tier")
    thinking: bool = option("only the thinking level")

    def act(self) -> None:
        named = tuple(name for name in FIELDS if getattr(self, name))
        self.change(PinChange(cleared=named or FIELDS), "clear")


class UndoPin(PinAction):
    """Goes back to the previous pin."""

    def act(self) -> None:
        self.confirming(partial(pins.undo, *self.subject), self.confirm)


class ReapplyPin(PinAction):
    """Tries again a pin that was set aside because it kept failing."""

    def act(self) -> None:
        self.confirming(partial(pins.reapply, *self.subject), self.confirm)


class BindTopic(TopicAction):
    """Makes the caller the topic's operator."""

    DETAILS = "Only a topic's owner, its operator, may change it. At a terminal this is automatic."

    take_over: bool = option("take it from another user; needs a terminal")

    def act(self) -> None:
        pins.bind(*self.subject, take_over=self.take_over)
        self.notes = [f"{self.name} now belongs to {permissions.user_name(self.caller.user)}"]


class ProposePin(PinFields[str]):
    """Suggests a change, which has no effect until the operator confirms it."""

    WRITES = True
    TOOL = Tool(
        "Propose an agent, model or thinking level for a topic. The user decides.",
        ("topic", *FIELDS),
    )

    phrase: list[str] = positional('instead of flags, such as "use codex here"', metavar="PHRASE")

    def run(self) -> str:
        if not (phrase := " ".join(self.phrase)):
            change: PinChange | None = self.named_change("propose")
        elif any(getattr(self, name) for name in FIELDS):
            raise BadInput("give a phrase or flags, not both")
        elif parsed := phrases.parse_phrase(phrase):
            change = parsed.change
        else:
            raise BadInput(f"that phrase was not understood; try {phrases.EXAMPLES}")
        caller = self.caller if self.context.is_shell else self.caller._replace(is_managed=True)
        return str(pins.propose(self.controller, caller, self.name, change))

    def reply(self, proposed: str) -> Reply:
        return Reply(
            [f"proposed for {self.name}: {proposed}; nothing changes until the user confirms it"],
            lambda: {"topic": self.name, "proposed": proposed},
        )


class ConfirmProposal(PinAction, SwitchNow):
    """Accepts a topic's proposal: a change of its pin, or to switch now."""

    def act(self) -> None:
        proposal, caller = pins.proposal_of(self.controller, self.name), self.caller
        must_ask = caller.has_terminal and not (caller.said_yes or caller.is_managed)
        if proposal.change:
            if must_ask:
                self.ask(f"Change {self.name} to {proposal.text}?")
            self.change(proposal.change, "confirm", proposal)
            return
        status = self.controller.status(self.name)
        with self.controller.auditing(self.name, "confirm"):
            permissions.check_may_write(status.topic, caller)
        if must_ask and (session := status.running) and status.step != "none":
            move = f"from {session.target.text} to {status.resolved.target.text}"
            self.ask(f"Switch {self.name} now, {move}, {status.plan}?")
        self.switch(status)


class DismissProposal(TopicAction):
    """Rejects a topic's proposal."""

    def act(self) -> None:
        pins.dismiss(*self.subject, pins.proposal_of(self.controller, self.name))
