"""The banner, status bar parts and toasts about sessions, which show in every pane."""

from typing import TYPE_CHECKING

from ...core.system.text import counted, printable, shorten
from ...widgets import glyphs
from ...widgets.styled_text import Line, Span
from ..common import keys
from ..common.places import target
from ..common.spans import span
from ..monitors.profiles import ProfileSnapshot

if TYPE_CHECKING:
    from ...core.features.profiles.policy import TopicStatus

_NAME_WIDTH = 24


def banner_lines(snapshot: ProfileSnapshot) -> list[Line]:
    """The oldest question about a switch, or else one about a handoff."""
    if snapshot.asking:
        status = snapshot.asking[0]
        question = _question("Switch {} now?", snapshot.asking, f" ({status.state_detail})")
        loss = f"Switching now loses {status.plan.loss}"
        return [question, Line([span(status.step_text)]), Line([span(loss, "warn")])]
    if snapshot.unsent and (unsent := snapshot.unsent[0].topic.unsent):
        text = f"This sends the conversation ({unsent.size}) to {unsent.vendor}"
        return [_question("Write a handoff for {}?", snapshot.unsent), Line([span(text)])]
    return []


def _question(text: str, statuses: "list[TopicStatus]", remark: str = "") -> Line:
    name, link = shorten(statuses[0].topic.name, _NAME_WIDTH), target("action", "answer")
    others = f"{counted(len(statuses) - 1, 'more question')}  " * (len(statuses) > 1)
    answer = Span(f"{keys.key('answer')} answer", "strong accent", link)
    return Line(
        [span(text.format(name), "strong", link), span(remark, "muted")], [Span(others), answer]
    )


def tab_mark(snapshot: ProfileSnapshot) -> str:
    """The most urgent one."""
    marks = (
        (snapshot.needing_you, glyphs.NEEDS_YOU),
        (_alert_parts(snapshot), glyphs.NEEDS_REVIEW),
        (snapshot.unseen, glyphs.UNSEEN),
    )
    return next((f" {mark.text}" for found, mark in marks if found), "")


def status_parts(snapshot: ProfileSnapshot) -> list[list[Span]]:
    link, waiting, unseen = target("action", "attend"), snapshot.needing_you, snapshot.unseen
    counts = (
        (waiting, glyphs.NEEDS_YOU, counted(len(waiting), "agent needs you", "agents need you")),
        (unseen, glyphs.UNSEEN, f"{len(unseen)} done"),
    )
    parts = [
        [Span(f"{mark.text} {text}", f"strong {mark.style}", link)]
        for found, mark, text in counts
        if found
    ]
    for part in parts[:1]:
        part.append(Span(f" ({keys.key('attend')})", "muted", link))
    return [*parts, *_alert_parts(snapshot)]


def call(before: ProfileSnapshot, now: ProfileSnapshot) -> str:
    """The terminal's notification, if an agent has begun to wait for the user."""
    known = {status.topic.name for status in before.needing_you}
    names = [one.topic.name for one in now.needing_you if one.topic.name not in known]
    return f"{', '.join(names)} {'need' if names[1:] else 'needs'} you" if names else ""


def _alert_parts(snapshot: ProfileSnapshot) -> list[list[Span]]:
    if snapshot.error or (snapshot.overview and snapshot.overview.faults):
        return [[Span(glyphs.warning("problem in Profiles"), "bad", target("pane", "profiles"))]]
    names: dict[str, list[str]] = {}
    for status in snapshot.statuses:
        for alert in _alerts(status):
            names.setdefault(alert, []).append(status.topic.name)
    parts = []
    for alert, (name, *others) in names.items():
        text = f"{alert}: {shorten(name, _NAME_WIDTH)}{f' and {len(others)} more' * bool(others)}"
        parts.append([span(text, "warn", target("profile", name))])
    return parts


def _alerts(status: "TopicStatus") -> list[str]:
    topic, is_waiting = status.topic, status.step in ("asking", "waiting")
    alerts = {
        "will switch when idle": is_waiting and status.mode == "live",
        "not switched (dry-run)": is_waiting and status.mode != "live",
        "switching": status.state == "switching" or status.step == "switch",
        "proposal": topic.proposal,
        "pin set aside": topic.parked,
        "agent failed": topic.notice and not topic.parked,
    }
    return [alert for alert, applies in alerts.items() if applies]


def running(snapshot: ProfileSnapshot) -> dict[str, str]:
    """A message for each session that has started, by launch. The others may still fail."""
    return {
        session.launch: f"{status.topic.name} now runs {session.target.text}"
        + (session.method == "continuation")
        * f". In Profiles, {keys.key('told')} shows what it was told."
        for status in snapshot.statuses
        if (session := status.topic.session) and status.state in ("idle", "busy")
    }


def news(before: ProfileSnapshot, now: ProfileSnapshot) -> list[str]:
    """Failures and agents' proposals since the last snapshot. Older ones are in the status bar."""
    if not before.is_loaded:
        return []
    known = {status.topic.name: status.topic for status in before.statuses}
    texts = []
    for status in now.statuses:
        topic, earlier = status.topic, known.get(status.topic.name)
        is_retrying = topic.attempts > 1 and (topic.is_owed_session or status.step == "switch")
        if topic.notice and topic.notice != (earlier and earlier.notice) and not is_retrying:
            texts.append(f"{topic.name}: {topic.notice.text}")
        if topic.extraction_fault not in ("", earlier and earlier.extraction_fault):
            texts.append(f"{topic.name}: no handoff could be written: {topic.extraction_fault}")
        proposal = topic.proposal
        if proposal and proposal.is_from_agent and proposal != (earlier and earlier.proposal):
            texts.append(f"An agent proposes for {topic.name}: {proposal.text}. See Profiles.")
    return [printable(text) for text in texts]
