"""Choosing how to switch a session to another profile, so that it loses least."""

from typing import Literal, NamedTuple

from ...agents.reports import Activity
from ...agents.table import get_agent
from .profile import Target

Method = Literal["none", "in-flight", "resume", "continuation"]

NO_LOSS = "none"


class SessionState(NamedTuple):
    """What a switch needs to know about the running session."""

    activity: Activity
    can_resume: bool
    """Its conversation's id is known, and the transcript exists."""
    can_return: bool = False
    """Its pin failed before any turn completed, so the previous conversation can be resumed."""


class SwitchPlan(NamedTuple):
    """How a session would be switched, and what it would lose."""

    method: Method
    loss: str
    reason: str

    @property
    def is_lossless(self) -> bool:
        return self.loss == NO_LOSS

    @property
    def how(self) -> str:
        return f"in {'a new' if self.method == 'continuation' else 'the same'} conversation"

    def __str__(self) -> str:
        return self.how if self.is_lossless else f"{self.how}, losing {self.loss}"


def classify(running: Target | None, wanted: Target, session: SessionState | None) -> SwitchPlan:
    if running is None or session is None:
        return SwitchPlan("none", NO_LOSS, "no session is running, so it applies at the next start")
    if running.effect == wanted.effect:
        return SwitchPlan("none", NO_LOSS, "the session already runs this agent and model")
    # "in-flight" would be chosen here, but no agent can safely change a live session's model.

    def plan(method: Method, loss: str, reason: str) -> SwitchPlan:
        losses = filter(None, [loss, session.activity.at_stake])
        return SwitchPlan(method, " and ".join(losses) or NO_LOSS, reason)

    if session.can_return:
        return plan("resume", "", "it returns to the last conversation that worked")
    if running.framework != wanted.framework:
        return plan("continuation", "older history", "only notes and recent messages move over")
    if not session.can_resume:
        return plan("continuation", "older history", "there is no conversation to resume")
    agent = get_agent(wanted.framework)
    summarises = agent.compacts(running.model, wanted.model)
    if summarises is None:
        return plan("resume", "detail, if history is summarised", f"{agent.title} may do that")
    if summarises:
        return plan("resume", "detail, as history is summarised", f"{agent.title} does that first")
    return plan("resume", "", "the agent is restarted")
