"""A topic's status in words. The command line and the pane show these same facts."""

import os
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ...agents.table import get_agent
from .checkouts import worktree_of
from .classifier import SwitchPlan
from .handoff_writer import how_to_send
from .permissions import user_name
from .policy import TopicStatus
from .settings import ResolvedProfile
from .stored_topic import Mode, Notice, SavedConsent, Session

Tone = Literal["", "muted", "good", "warn", "bad"]

NO_ORCHESTRATOR = "sessions are only switched while ktw-tui is open or `ktw profile watch` runs"
MODE_TEXTS: dict[Mode, str] = {
    "off": "never switch; a new pin applies at the next start",
    "dry-run": "switch a session only when you say so",
    "live": "switch idle agents, and ask about busy ones",
}

_ORIGINS = {"pin": "pinned", "topic default": "this topic's default", "global default": "default"}
_STATE_TONES: dict[str, Tone] = {"idle": "good", "failed": "bad", "unknown": "warn"}
_STARTS = {
    "resume": "by resuming the last conversation",
    "continuation": "in a new conversation, with notes on the earlier work",
}


class Fact(NamedTuple):
    """One labelled line about a topic."""

    label: str
    text: str
    remark: str = ""
    tone: Tone = ""

    @property
    def full_text(self) -> str:
        return f"{self.text} ({self.remark})" if self.remark else self.text


def profile_facts(resolved: ResolvedProfile) -> list[Fact]:
    target, origins = resolved.target, {k: _ORIGINS[v] for k, v in resolved.origins.items()}
    model_origin = origins.get("model") or origins["tier"]
    if target.tier and (target.tier, model_origin) != ("default", "default"):
        model_origin += f": the {target.tier} model"
    return [
        Fact("agent", get_agent(target.framework).title, origins["framework"]),
        Fact("model", target.model, model_origin),
        Fact("thinking", target.thinking, origins["thinking"]),
        *(Fact("note", note, tone="warn") for note in resolved.notes),
    ]


def session_facts(status: TopicStatus) -> list[Fact]:
    topic = status.topic
    tone = "warn" if status.needs_you else _STATE_TONES.get(status.state, "")
    facts = [Fact("session", status.state_text, status.state_detail, tone)]
    if worktree := worktree_of(topic):
        facts.append(Fact("worktree", worktree.path, worktree.branch_text))
    if session := status.running:
        if session.method in _STARTS:
            facts.append(Fact("started", _STARTS[session.method]))
        if session.target.effect != status.resolved.target.effect:
            facts.append(Fact("runs", session.target.text))
        if reported := _reported_otherwise(status):
            facts.append(Fact("in use", reported, "as the agent reports it", "warn"))
    if status.step != "none":
        facts += switch_facts(status)
    if topic.proposal:
        facts.append(Fact("proposed", topic.proposal.text, "not confirmed yet", "warn"))
    if topic.parked:
        reason = f"it kept failing: {topic.parked.reason}"
        facts.append(Fact("set aside", topic.parked.pin.text, reason, "bad"))
    if topic.notice and not _is_shown_already(status, topic.notice):
        facts.append(Fact("problem", topic.notice.text, tone="bad"))
    if status.is_extracting:
        facts.append(Fact("handoff", "being written in the background"))
    elif topic.extraction_fault:
        facts.append(Fact("handoff", "could not be written", topic.extraction_fault, "warn"))
    elif unsent := topic.unsent:
        remark = how_to_send(topic.name, unsent)
        facts.append(Fact("handoff", "not written", remark, "warn" if unsent.is_asking else ""))
    if topic.operator is not None and topic.operator != os.getuid():
        facts.append(Fact("owner", user_name(topic.operator), "only they can change this topic"))
    return facts


def summary_facts(status: TopicStatus) -> list[Fact]:
    """For a list of topics."""
    topic, session = status.topic, status.running
    facts = [
        Fact("pinned", topic.pin.text if topic.pin.named else ""),
        Fact("runs", session.target.model_text if session else ""),
        Fact("", status.step_text, tone="warn"),
        Fact("proposed", topic.proposal.text if topic.proposal else "", tone="warn"),
        Fact("set aside", topic.parked.pin.text if topic.parked else "", tone="bad"),
    ]
    return [fact for fact in facts if fact.text]


def switch_facts(status: TopicStatus) -> list[Fact]:
    """What will happen to the session, and what that loses."""
    if status.step == "none":
        return [Fact("next", status.plan.reason.capitalize())]
    return [Fact("next", status.step_text, tone="warn"), *loss_facts(status.plan)]


def loss_facts(plan: SwitchPlan) -> list[Fact]:
    return [] if plan.is_lossless else [Fact("loses", plan.loss, plan.reason, "warn")]


def nothing_told(session: Session) -> str:
    """Why a session has no notes on the earlier work."""
    if session.method == "resume":
        return "it resumed its conversation, and was told nothing new"
    return "it was told nothing about earlier work"


def remembered_facts(remembered: Mapping[str, SavedConsent]) -> list[Fact]:
    return [
        Fact("handoffs", f"{framework} conversations are {answer}", tone="muted")
        for framework, answer in remembered.items()
    ]


def _is_shown_already(status: TopicStatus, notice: Notice) -> bool:
    topic = status.topic
    is_set_aside = topic.parked is not None and topic.parked.at == notice.at
    is_ending = topic.ending and topic.ending.text and topic.ending.text in notice.text
    return is_set_aside or bool(is_ending and status.state_detail and not status.is_running)


def _reported_otherwise(status: TopicStatus) -> str:
    """An alias becomes a full name, and the user can change the model inside the agent."""
    if status.seen is None or status.topic.session is None:
        return ""
    report, target = status.seen.report, status.topic.session.target
    is_other_effort = report.effort not in ("", target.effort) and target.effort not in ("", "off")
    differs = report.model not in ("", target.model) or is_other_effort
    return f"{report.model} {report.effort}".strip() if differs else ""
