"""What to do about a topic now. Pure, and shared by the orchestrator and every readout."""

from typing import Literal, NamedTuple

from ...agents.reports import IDLE, Observation
from .classifier import NO_LOSS, SessionState, SwitchVerdict, classify
from .lifecycle import MAX_ATTEMPTS
from .profile import Profile, Target
from .records import Mode, Request, TopicRecord
from .settings import ProfileSettings, Resolved

PROMPT_SECONDS = 300

Step = Literal["none", "off", "protected", "asking", "waiting", "debounce", "dry-run", "switch"]

_STEP_TEXTS: dict[Step, str] = {
    "off": "the mode is off, so it applies at the next start",
    "protected": "the session is protected, so it applies at the next start",
    "asking": "waits for an answer: switch now, wait for idle, or cancel",
    "waiting": "waits until the session is idle",
    "debounce": "waits a moment, in case the pin changes again",
    "dry-run": "would switch, but the mode is dry-run",
    "switch": "is due now",
}
_WAITING_IN_VAIN = "would switch once the session is idle, but the mode is dry-run"

_UNDECIDED = SwitchVerdict("none", NO_LOSS, "nothing is switched until the config can be read")


class TopicStatus(NamedTuple):
    topic: TopicRecord
    """With its request brought up to date."""
    settings: ProfileSettings
    resolved: Resolved
    seen: Observation | None
    verdict: SwitchVerdict
    step: Step
    is_news: bool = False
    """The request differs from the stored one."""
    is_launching: bool = False
    step_text: str = ""

    @property
    def is_live(self) -> bool:
        return self.seen is not None and self.seen.presence == "live"

    @property
    def is_running(self) -> bool:
        """Or may be, where tmux does not answer."""
        return self.seen is not None and not self.seen.is_over

    @property
    def interrupts(self) -> bool:
        """A stop would."""
        return self.seen is not None and self.seen.report.activity != IDLE

    def costs_more_than(self, shown: "TopicStatus") -> bool:
        is_lossier = self.verdict.method == "continuation" != shown.verdict.method
        return is_lossier or self.interrupts > shown.interrupts

    @property
    def state(self) -> str:
        if self.seen and self.is_running:
            return self.seen.report.activity.state
        if self.topic.is_owed_session:
            return "switching"
        if self.is_launching:
            return "starting"
        return self.topic.ending.how if self.topic.ending else "stopped"

    @property
    def state_detail(self) -> str:
        if self.seen and self.is_running:
            return self.seen.report.activity.reason
        topic = self.topic
        text = topic.ending.text if topic.ending and not self.is_launching else ""
        if text and topic.is_owed_session and topic.attempts:
            tally = f"launch {topic.attempts} of {MAX_ATTEMPTS} failed"
            return f"{tally}, and another follows unless you stop it: {text}"
        return text


def assess(
    topic: TopicRecord, seen: Observation | None, settings: ProfileSettings, mode: Mode, now: float
) -> TopicStatus:
    resolved = settings.resolve(topic.name, topic.pin)
    if settings.fault:
        return TopicStatus(topic, settings, resolved, seen, _UNDECIDED, "none")
    verdict = _verdict(topic, resolved.target, seen)
    if verdict.method == "none" or topic.session is None or seen is None:
        if topic.request is None:
            return TopicStatus(topic, settings, resolved, seen, verdict, "none")
        settled = topic.having(request=None).noting("pending", f"no longer: {verdict.reason}")
        return TopicStatus(settled, settings, resolved, seen, verdict, "none", is_news=True)
    request = _request(topic, resolved.target, verdict, seen, mode, now)
    is_across = topic.session.target.framework != resolved.target.framework
    debounce = settings.user.debounce_across_frameworks if is_across else settings.user.debounce
    is_fallback = topic.parked is not None and topic.parked.revision == topic.revision
    # Also if the clock was set back.
    is_settled = is_fallback or not 0 <= now - request.noticed_at < debounce
    step = _step(topic, request, seen, mode, now, is_settled=is_settled)
    if step == "asking" and request.asked_at is None:
        request = request.having(asked_at=now)
    text = _WAITING_IN_VAIN if (step, mode) == ("waiting", "dry-run") else _STEP_TEXTS[step]
    if step not in ("debounce", "switch", request.told):
        detail = f"{topic.session.target} → {resolved.target} by {verdict}: {text}"
        topic, request = topic.noting("pending", detail), request.having(told=step)
    is_news, topic = request != topic.request, topic.having(request=request)
    return TopicStatus(topic, settings, resolved, seen, verdict, step, is_news, step_text=text)


def preview(status: TopicStatus, pin: Profile) -> tuple[Resolved, SwitchVerdict]:
    resolved = status.settings.resolve(status.topic.name, pin)
    if status.settings.fault:
        return resolved, _UNDECIDED
    return resolved, _verdict(status.topic.having(parked=None), resolved.target, status.seen)


def _verdict(topic: TopicRecord, target: Target, seen: Observation | None) -> SwitchVerdict:
    if topic.session is None or seen is None or seen.is_over:
        return classify(None, target, None)
    way_back = topic.parked.way_back if topic.parked else None
    can_return = way_back is not None and way_back.framework == target.framework
    state = SessionState(seen.report.activity, seen.report.can_resume, can_return)
    return classify(topic.session.target, target, state)


def _request(
    topic: TopicRecord,
    target: Target,
    verdict: SwitchVerdict,
    seen: Observation,
    mode: Mode,
    now: float,
) -> Request:
    """Any write of the pin voids the last one, with its answer."""
    wanted = f"{topic.revision} {topic.session and topic.session.launch} {target}"
    request = topic.request
    if request is None or request.id != wanted:
        return Request(id=wanted, noticed_at=now)
    is_stale = mode != "live" or topic.is_protected or now - request.answered_at > PROMPT_SECONDS
    is_lossier = verdict.method == "continuation" != request.agreed_method
    interrupts = seen.report.activity != IDLE and not request.agreed_to_interrupt
    if request.answer == "now" and (is_stale or is_lossier or interrupts):
        return request.having(answer=None, asked_at=None, told="")
    return request


def _step(
    topic: TopicRecord,
    request: Request,
    seen: Observation,
    mode: Mode,
    now: float,
    *,
    is_settled: bool,
) -> Step:
    if mode == "off":
        return "off"
    if topic.is_protected:
        return "protected"
    if seen.presence != "live":
        return "waiting"
    if request.answer == "now":
        return "switch"
    if seen.report.activity != IDLE:
        is_open = request.asked_at is None or now - request.asked_at < PROMPT_SECONDS
        return "asking" if is_open and request.answer is None else "waiting"
    if mode == "dry-run":
        return "dry-run"
    return "switch" if is_settled else "debounce"
