"""What the profiles need a person for, as shown in every pane."""

from ...core.system.text import printable, shorten
from ...widgets import glyphs
from ...widgets.styled_text import Line, Span
from ..common import keys
from ..common.places import target
from ..common.spans import DOT, span
from ..monitors.profiles import ProfileSnapshot

_NAME_WIDTH = 24
_BANNER_FRAME = 6


def banner_lines(snapshot: ProfileSnapshot, width: int) -> list[Line]:
    if not snapshot.asking or (session := snapshot.asking[0].topic.session) is None:
        return _handoff_lines(snapshot)
    status, link = snapshot.asking[0], target("action", "answer")
    others = len(snapshot.asking) - 1
    question = [
        span(f"Switch {shorten(status.topic.name, _NAME_WIDTH)} now?", "strong", link),
        span(f" {status.state_detail}", "muted"),
    ]
    answer = Span(f"{keys.key('answer')} answer", "strong accent", link)
    key = [Span(f"+{others} more  " * bool(others)), answer]
    profiles = [span(str(session.target)), Span(" → ", "muted")]
    loss = [span(status.verdict.method), DOT, span(f"loses {status.verdict.loss}", "warn")]
    move = [*profiles, span(str(status.resolved.target), "strong")]
    if sum(len(one.text) for one in (*question, DOT, *move, *key)) <= width - _BANNER_FRAME:
        return [Line([*question, DOT, *move], key), Line(loss)]
    return [Line(question, key), Line(move), Line(loss)]


def _handoff_lines(snapshot: ProfileSnapshot) -> list[Line]:
    if not snapshot.unsent or (unsent := snapshot.unsent[0].topic.unsent) is None:
        return []
    name, link = shorten(snapshot.unsent[0].topic.name, _NAME_WIDTH), target("action", "answer")
    others = len(snapshot.unsent) - 1
    answer = Span(f"{keys.key('answer')} answer", "strong accent", link)
    key = [Span(f"+{others} more  " * bool(others)), answer]
    return [
        Line([span(f"Write a handoff for {name}?", "strong", link)], key),
        Line([span(f"{unsent.agent} would send {unsent.size} to {unsent.vendor}")]),
    ]


def status_parts(snapshot: ProfileSnapshot) -> list[list[Span]]:
    """For the status bar. With any, the tab has a dot."""
    if snapshot.error or (snapshot.overview and snapshot.overview.faults):
        return [[Span(glyphs.warning("profiles"), "bad", target("pane", "profiles"))]]
    is_live = bool(snapshot.overview and snapshot.overview.mode == "live")
    kinds = {
        "switch waiting": [
            s for s in snapshot.statuses if s.step == "asking" or (s.step == "waiting" and is_live)
        ],
        "dry-run, no switch": [s for s in snapshot.statuses if s.step == "waiting" and not is_live],
        "switching": [s for s in snapshot.statuses if s.state == "switching" or s.step == "switch"],
        "proposal": [s for s in snapshot.statuses if s.topic.proposal],
        "parked": [s for s in snapshot.statuses if s.topic.parked],
        "failed": [s for s in snapshot.statuses if s.topic.notice and not s.topic.parked],
    }
    parts = []
    for kind, statuses in kinds.items():
        if statuses:
            name, more = statuses[0].topic.name, f" +{len(statuses) - 1}" * (len(statuses) > 1)
            text = f"{kind}: {shorten(name, _NAME_WIDTH)}{more}"
            parts.append([span(text, "warn", target("profile", name))])
    return parts


def running(snapshot: ProfileSnapshot) -> dict[str, str]:
    """By launch, what to say of each session that has come up. Any other may yet fail."""
    return {
        session.launch: f"{status.topic.name} now runs {session.target}"
        for status in snapshot.statuses
        if (session := status.topic.session) and status.state in ("idle", "busy")
    }


def news(before: ProfileSnapshot, now: ProfileSnapshot) -> list[str]:
    """Failures and agents' proposals since the last look. Older ones are in the status bar."""
    if not before.has_looked:
        return []
    known = {status.topic.name: status.topic for status in before.statuses}
    texts = []
    for status in now.statuses:
        topic, earlier = status.topic, known.get(status.topic.name)
        is_retrying = topic.attempts > 1 and (topic.is_owed_session or status.step == "switch")
        if topic.notice and topic.notice != (earlier and earlier.notice) and not is_retrying:
            texts.append(f"{topic.name}: {topic.notice.text}")
        if topic.extraction_fault not in ("", earlier and earlier.extraction_fault):
            texts.append(f"{topic.name}: no handoff was extracted: {topic.extraction_fault}")
        proposal = topic.proposal
        if proposal and proposal.is_from_agent and proposal != (earlier and earlier.proposal):
            texts.append(f"An agent proposes for {topic.name}: {proposal}. Confirm it in Profiles.")
    return [printable(text) for text in texts]
