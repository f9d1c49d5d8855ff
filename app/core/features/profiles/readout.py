"""A topic's status in words. The command line and the pane show these same facts."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from .authority import user_name
from .carryover import how_to_send
from .classifier import SwitchVerdict
from .policy import TopicStatus
from .records import Notice, Remembered
from .settings import Resolved

Tone = Literal["", "muted", "good", "warn", "bad"]

NO_ORCHESTRATOR = (
    "no orchestrator is running, so no session is switched; open ktw-tui or run `ktw profile watch`"
)


_BEGINNINGS = {
    "fresh": "started afresh",
    "resume": "resumed",
    "continuation": "started from a brief",
}


class Fact(NamedTuple):
    label: str
    text: str
    remark: str = ""
    tone: Tone = ""


def profile_facts(resolved: Resolved) -> list[Fact]:
    target, facts = resolved.target, []
    for field, value in target.profile.named.items():
        text = f"{value} → {target.model}" if field == "tier" else value
        facts.append(Fact(field, text, resolved.origins[field]))
    return [*facts, *(Fact("note", note, tone="warn") for note in resolved.notes)]


def session_facts(status: TopicStatus) -> list[Fact]:
    topic = status.topic
    tones: dict[str, Tone] = {"idle": "good", "failed": "bad", "unknown": "warn"}
    state = status.state + ", protected" * topic.is_protected
    facts = [Fact("state", state, status.state_detail, tones.get(status.state, ""))]
    if status.is_running and topic.session:
        facts.append(Fact("running", str(topic.session.target), _BEGINNINGS[topic.session.method]))
        if reported := reported_otherwise(status):
            facts.append(Fact("reports", reported, "as the agent last told it", "warn"))
    if status.step != "none":
        facts.append(Fact("pending", str(status.resolved.target), status.step_text, "warn"))
        facts += verdict_facts(status.verdict)
    if topic.proposal:
        facts.append(Fact("proposed", str(topic.proposal), "waits for the operator", "warn"))
    if topic.parked:
        facts.append(Fact("parked", str(topic.parked.pin), topic.parked.reason, "bad"))
    if topic.notice and not _is_told_already(status, topic.notice):
        facts.append(Fact("problem", topic.notice.text, tone="bad"))
    if topic.extraction_fault:
        facts.append(Fact("handoff", "not extracted", topic.extraction_fault, "warn"))
    elif topic.unsent:
        remark = how_to_send(topic.name, topic.unsent)
        facts.append(
            Fact("handoff", "not written", remark, "warn" if topic.unsent.is_asking else "")
        )
    if topic.operator is not None:
        facts.append(Fact("operator", user_name(topic.operator), tone="muted"))
    return facts


def remembered_facts(remembered: Mapping[str, Remembered]) -> list[Fact]:
    return [
        Fact("consent", f"{framework} conversations are {answer}", tone="muted")
        for framework, answer in remembered.items()
    ]


def switch_facts(status: TopicStatus) -> list[Fact]:
    session = status.topic.session
    return [
        Fact("from", str(session and session.target), status.state_detail or status.state),
        Fact("to", str(status.resolved.target)),
        *verdict_facts(status.verdict),
    ]


def verdict_facts(verdict: SwitchVerdict) -> list[Fact]:
    tone: Tone = "" if verdict.is_lossless else "warn"
    return [Fact("method", verdict.method, verdict.reason), Fact("loss", verdict.loss, tone=tone)]


def _is_told_already(status: TopicStatus, notice: Notice) -> bool:
    topic = status.topic
    is_the_parking = topic.parked is not None and topic.parked.at == notice.at
    is_the_ending = topic.ending and topic.ending.text and topic.ending.text in notice.text
    return is_the_parking or bool(is_the_ending and status.state_detail and not status.is_running)


def reported_otherwise(status: TopicStatus) -> str:
    """An alias becomes a full name, and the user can change the model inside the agent."""
    if status.seen is None or status.topic.session is None:
        return ""
    report, target = status.seen.report, status.topic.session.target
    is_other_effort = report.effort not in ("", target.effort) and target.effort not in ("", "off")
    differs = report.model not in ("", target.model) or is_other_effort
    return f"{report.model} {report.effort}".strip() if differs else ""
