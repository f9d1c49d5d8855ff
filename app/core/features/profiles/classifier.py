"""The gentlest safe way to move a session from one profile to another."""

from typing import Literal, NamedTuple

from ...agents.reports import Activity
from ...agents.table import get_agent
from .profile import Target

Method = Literal["none", "in-flight", "resume", "continuation"]

NO_LOSS = "none"


class SessionState(NamedTuple):
    activity: Activity
    can_resume: bool
    """Its conversation's id was captured, and the transcript is there."""
    can_return: bool = False
    """Its pin was parked before it completed a turn, and the conversation before it is whole."""


class SwitchVerdict(NamedTuple):
    method: Method
    loss: str
    reason: str

    @property
    def is_lossless(self) -> bool:
        return self.loss == NO_LOSS

    def __str__(self) -> str:
        return f"{self.method}, losing {'nothing' if self.is_lossless else self.loss}"


def classify(
    applied: Target | None,
    resolved: Target,
    session: SessionState | None,
) -> SwitchVerdict:
    if applied is None or session is None:
        return SwitchVerdict("none", NO_LOSS, "no session is live; it applies at the next start")
    if applied.effect == resolved.effect:
        return SwitchVerdict("none", NO_LOSS, "the session already runs this way")
    # "in-flight" would be chosen here, but no agent can safely change a live session's model.

    def verdict(method: Method, loss: str, reason: str) -> SwitchVerdict:
        losses = filter(None, [loss, session.activity.at_stake])
        return SwitchVerdict(method, " and ".join(losses) or NO_LOSS, reason)

    if session.can_return:
        return verdict("resume", "", "it returns to the conversation that worked")
    if applied.framework != resolved.framework:
        return verdict("continuation", "older history", "the framework changes")
    if not session.can_resume:
        return verdict("continuation", "older history", "there is no conversation to resume")
    agent = get_agent(resolved.framework)
    summarises = agent.compacts(applied.model, resolved.model)
    if summarises is None:
        return verdict(
            "resume", "detail, if history is summarised", f"{agent.title} may compact first"
        )
    if summarises:
        return verdict(
            "resume", "detail, as history is summarised", f"{agent.title} compacts first"
        )
    return verdict("resume", "", "the same framework takes up the conversation")
