"""How a stored topic changes when it is pinned, or its session works, ends or fails. Pure."""

import re
from typing import Literal, NamedTuple

from ...agents.reports import Conversation, Observation
from .profile import Profile, Target
from .settings import ProfileSettings
from .stored_topic import AppliedPin, ParkedPin, SessionEnd, StoredTopic

FAILURES_TO_PARK = 3
MAX_ATTEMPTS = 6

_UNDO_DEPTH = 100
_KEPT_CONVERSATIONS = 3
# For one session: when it ends, their counts are saved elsewhere.
_COUNTED_CONVERSATIONS = 200
_RETRY_SECONDS = 1.0
_EARLY_SECONDS = 30

_NOTHING_TO_RESUME = re.compile(r"no (conversation|saved session) found", re.I)
_EXTERNAL_CAUSE = re.compile(
    r"quota|rate.?limit|usage limit|credit|no space|ENOSPC|overloaded", re.I
)
_REJECTED = re.compile(
    r"(unknown|unexpected|unrecogni[sz]ed|invalid|unsupported) "
    r"(option|argument|flag|value|model|config)|model.* (not found|not exist|not supported)|"
    r"command not found|could not be started",
    re.I,
)


class LaunchFailure(NamedTuple):
    """Why an agent did not start, and whether its profile is to blame."""

    text: str
    is_caused_by_profile: bool


def with_new_pin(topic: StoredTopic, pin: Profile, now: float) -> StoredTopic:
    return topic.without_switch_proposal().replace(
        pin=pin,
        revision=topic.revision + 1,
        # Later than any pin before it, even one imported from a clock that runs ahead.
        written_at=max(now, topic.written_at + 0.001),
        earlier_pins=(*topic.earlier_pins, topic.pin)[-_UNDO_DEPTH:],
        parked=None,
        notice=None,
        failures=0,
        attempts=0,
        retry_at=0,
    )


def pin_for(applied: AppliedPin, topic: str, settings: ProfileSettings) -> Profile:
    """The pin that it had, or one with all its values if the defaults have changed since."""
    is_same = settings.asks_for(applied.target, topic, applied.pin)
    target = applied.target
    return applied.pin if is_same else target.replace(tier=None).profile


def with_report(
    topic: StoredTopic, seen: Observation, settings: ProfileSettings, now: float
) -> StoredTopic:
    """Adds what the agent reports, unless the report is from an earlier launch."""
    session, report = topic.session, seen.report
    if session is None or session.launch != seen.launch:
        return topic
    if report.conversation and report.conversation != session.conversation:
        session = session.replace(conversation=report.conversation)
        others = (one for one in topic.conversations if one.id != report.conversation.id)
        counted = (*others, report.conversation)[-_COUNTED_CONVERSATIONS:]
        topic = topic.replace(session=session, conversations=counted)
    is_wanted = settings.asks_for(session.target, topic.name, topic.pin)
    if session.has_completed:
        return topic
    if report.has_completed:
        return topic.replace(
            session=session.replace(has_completed=True),
            parked=topic.parked and topic.parked.replace(way_back=None),
            last_good=AppliedPin(pin=session.pin, target=session.target),
            failures=0 if is_wanted else topic.failures,
            notice=None if is_wanted and topic.failures else topic.notice,
        )
    if (new := report.rejections - session.rejections) > 0:
        topic = topic.replace(session=session.replace(rejections=report.rejections))
        for _ in range(min(new, FAILURES_TO_PARK - topic.failures) * is_wanted):
            topic = after_failure(topic, LaunchFailure(report.rejection, True), settings, now)
    return topic


def without_session(
    topic: StoredTopic, how: Literal["stopped", "exited", "failed"], text: str, now: float
) -> StoredTopic:
    """Call it after `with_report`, which knows the session's last conversation."""
    conversation = topic.session.conversation if topic.session else None
    ending = SessionEnd(at=now, how=how, text=text)
    topic = topic.without_switch_proposal().replace(session=None, request=None, ending=ending)
    if how == "failed":
        return topic.replace(resumable=None) if _NOTHING_TO_RESUME.search(text) else topic
    if conversation is None or not conversation.transcript:
        return topic.replace(resumable=None) if conversation else topic
    others = (one for one in topic.past if one.id != conversation.id)
    past = (*others, conversation)[-_KEPT_CONVERSATIONS:]
    return topic.replace(resumable=conversation, past=past, is_owed_handoff=True, unsent=None)


def after_exit(
    topic: StoredTopic,
    seen: Observation,
    settings: ProfileSettings,
    now: float,
    *,
    just_launched: bool = False,
) -> StoredTopic:
    """For a session that ended by itself."""
    topic = with_report(topic, seen, settings, now)
    if (session := topic.session) is None or session.launch != seen.launch:
        return topic
    is_gone = seen.presence == "gone"
    status = "" if seen.exit_code is None else f" with status {seen.exit_code}"
    text = "its tmux session is gone" if is_gone else f"the agent exited{status}"
    is_early = seen.exit_code != 0 and seen.ended_at - session.started_at < _EARLY_SECONDS
    if not just_launched and (session.has_completed or is_gone or not is_early):
        words = f": {seen.last_output}" if seen.exit_code and seen.last_output else ""
        return without_session(topic, "exited", text + words, now).logged("exit", text)
    text = ": ".join(filter(None, [text, seen.last_output]))
    is_wanted = settings.asks_for(session.target, topic.name, topic.pin)
    is_fault = is_wanted and bool(_REJECTED.search(text)) and not _EXTERNAL_CAUSE.search(text)
    topic = without_session(topic, "failed", text, now)
    return after_failure(topic, LaunchFailure(text, is_fault), settings, now)


def after_failure(
    topic: StoredTopic, failure: LaunchFailure, settings: ProfileSettings, now: float
) -> StoredTopic:
    failures, attempts = topic.failures + failure.is_caused_by_profile, topic.attempts + 1
    # An outside cause, such as a quota, needs time to pass.
    pause = _RETRY_SECONDS * (1 if failure.is_caused_by_profile else min(3**attempts, 300))
    target = settings.resolve(topic.name, topic.pin).target
    tally = f" ({failures} of {FAILURES_TO_PARK})" * failure.is_caused_by_profile
    topic = topic.replace(failures=failures, attempts=attempts, retry_at=now + pause)
    topic = topic.with_notice("failure", f"{target.text} failed{tally}: {failure.text}", now)
    if failures >= FAILURES_TO_PARK:
        return _set_aside(topic, failure.text, settings, now)
    return topic.replace(is_owed_session=False) if attempts >= MAX_ATTEMPTS else topic


def _set_aside(
    topic: StoredTopic, reason: str, settings: ProfileSettings, now: float
) -> StoredTopic:
    failing = settings.resolve(topic.name, topic.pin).target
    for pin in _fallbacks(topic, failing, settings):
        if (target := settings.resolve(topic.name, pin).target).effect != failing.effect:
            back = with_new_pin(topic, pin, now)
            parked = ParkedPin(pin=topic.pin, at=now, reason=reason, revision=back.revision)
            parked = parked.replace(way_back=_way_back(topic, target))
            text = f"{failing.text} failed {FAILURES_TO_PARK} times and was set aside"
            back = back.replace(parked=parked)
            return back.with_notice("park", f"{text}; back to {target.text}", now)
    text = f"{failing.text} failed {FAILURES_TO_PARK} times, with no other pin to go back to"
    topic = topic.replace(is_owed_session=False, failures=0, attempts=0)
    return topic.with_notice("failure", f"{text}: {reason}", now)


def _fallbacks(topic: StoredTopic, failing: Target, settings: ProfileSettings) -> list[Profile]:
    """A fallback gets no fallback, or two bad pins would take turns for ever."""
    if topic.parked:
        return []
    known = (pin_for(one, topic.name, settings) for one in (topic.last_good, topic.session) if one)
    untried = (
        pin
        for pin in (*reversed(topic.earlier_pins), Profile())
        if settings.resolve(topic.name, pin).target.model != failing.model
    )
    return [*known, *untried]


def _way_back(topic: StoredTopic, target: Target) -> Conversation | None:
    latest = topic.session.target if topic.session else topic.resumable
    has_worked = topic.last_good and topic.last_good.target.framework == target.framework
    if not has_worked or (latest and latest.framework == target.framework):
        return None
    return next((one for one in reversed(topic.past) if one.framework == target.framework), None)
