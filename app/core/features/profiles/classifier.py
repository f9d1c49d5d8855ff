"""The gentlest safe way to move a session from one profile to another."""

from typing import Literal, NamedTuple

from ...agents.reports import IDLE, Activity
from .frameworks import CLAUDE, CODEX, compacts
from .profile import Target

Method = Literal["none", "in-flight", "resume", "continuation"]

# Stands for a verified way to change a live session's model. There is none that is safe:
# Claude's /model rewrites the user's global settings.
IN_FLIGHT_CANARY = False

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
    *,
    canary: bool = IN_FLIGHT_CANARY,
) -> SwitchVerdict:
    if applied is None or session is None:
        return SwitchVerdict("none", NO_LOSS, "no session is live; it applies at the next start")
    if applied.effect == resolved.effect:
        return SwitchVerdict("none", NO_LOSS, "the session already runs this way")
    if canary and session.activity == IDLE and _is_claude_tier_change(applied, resolved):
        return SwitchVerdict("in-flight", NO_LOSS, "only Claude's tier changes, and it is idle")

    def verdict(method: Method, loss: str, reason: str) -> SwitchVerdict:
        losses = filter(None, [loss, session.activity.at_stake])
        return SwitchVerdict(method, " and ".join(losses) or NO_LOSS, reason)

    if session.can_return:
        return verdict("resume", "", "it returns to the conversation that worked")
    if applied.framework != resolved.framework:
        return verdict("continuation", "older history", "the framework changes")
    if not session.can_resume:
        return verdict("continuation", "older history", "there is no conversation to resume")
    summarises = resolved.framework == CODEX and compacts(applied.model, resolved.model)
    if summarises is None:
        return verdict("resume", "detail, if history is summarised", "Codex may compact first")
    if summarises:
        return verdict("resume", "detail, as history is summarised", "Codex compacts first")
    return verdict("resume", "", "the same framework takes up the conversation")


def _is_claude_tier_change(applied: Target, resolved: Target) -> bool:
    return (
        applied.framework == resolved.framework == CLAUDE
        and applied.effort == resolved.effort
        and {applied.tier, resolved.tier} == {"default", "escalated"}
    )
