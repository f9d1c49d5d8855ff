"""What to do about a topic now. Pure, and shared by the orchestrator and every readout."""

from typing import Literal, NamedTuple

from ..agents.reports import IDLE, Sighting
from .classifier import SessionState, Verdict, classify
from .profile import Profile, Target
from .records import Mode, Request, Topic
from .settings import Resolved, Settings

PROMPT_SECONDS = 300

Step = Literal["none", "off", "protected", "asking", "waiting", "debounce", "dry-run", "switch"]

STEP_TEXTS: dict[Step, str] = {
    "none": "",
    "off": "the mode is off, so it applies at the next start",
    "protected": "the session is protected, so it applies at the next start",
    "asking": "waits for an answer: switch now, wait for idle, or cancel",
    "waiting": "waits until the session is idle",
    "debounce": "waits a moment, in case the pin changes again",
    "dry-run": "would switch, but the mode is dry-run",
    "switch": "is due now",
}


class Status(NamedTuple):
    topic: Topic
    """With its request brought up to date."""
    resolved: Resolved
    seen: Sighting | None
    verdict: Verdict
    step: Step
    is_news: bool = False
    """The request differs from the stored one."""
    is_launching: bool = False

    @property
    def is_live(self) -> bool:
        return self.seen is not None and self.seen.presence == "live"

    @property
    def is_running(self) -> bool:
        """Or may be, where tmux does not answer."""
        return self.seen is not None and not self.seen.is_over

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
        return self.topic.ending.text if self.topic.ending and not self.is_launching else ""


def assess(
    topic: Topic, seen: Sighting | None, settings: Settings, mode: Mode, now: float
) -> Status:
    resolved = settings.resolve(topic.name, topic.pin)
    verdict = _verdict(topic, resolved.target, seen)
    if verdict.method == "none" or topic.session is None or seen is None:
        if topic.request is None:
            return Status(topic, resolved, seen, verdict, "none")
        settled = topic.having(request=None).noting("pending", f"no longer: {verdict.reason}")
        return Status(settled, resolved, seen, verdict, "none", is_news=True)
    request = _request(topic, resolved.target, verdict, mode, now)
    is_across = topic.session.target.framework != resolved.target.framework
    debounce = settings.user.debounce_across_frameworks if is_across else settings.user.debounce
    is_fallback = topic.parked is not None and topic.parked.revision == topic.revision
    # Also if the clock was set back.
    is_settled = is_fallback or not 0 <= now - request.noticed_at < debounce
    step = _step(topic, request, seen, mode, now, is_settled=is_settled)
    if step == "asking" and request.asked_at is None:
        request = request.having(asked_at=now)
    if step not in ("debounce", "switch", request.told):
        detail = f"{topic.session.target} → {resolved.target} by {verdict}: {STEP_TEXTS[step]}"
        topic, request = topic.noting("pending", detail), request.having(told=step)
    is_news = request != topic.request
    return Status(topic.having(request=request), resolved, seen, verdict, step, is_news)


def preview(status: Status, pin: Profile, settings: Settings) -> tuple[Resolved, Verdict]:
    resolved = settings.resolve(status.topic.name, pin)
    return resolved, _verdict(status.topic, resolved.target, status.seen)


def _verdict(topic: Topic, target: Target, seen: Sighting | None) -> Verdict:
    if topic.session is None or seen is None or seen.is_over:
        return classify(None, target, None)
    state = SessionState(seen.report.activity, seen.report.can_resume)
    return classify(topic.session.target, target, state)


def _request(topic: Topic, target: Target, verdict: Verdict, mode: Mode, now: float) -> Request:
    """Any write of the pin voids the last one, with its answer."""
    wanted = f"{topic.revision} {topic.session and topic.session.launch} {target}"
    request = topic.request
    if request is None or request.id != wanted:
        return Request(id=wanted, noticed_at=now)
    is_stale = mode != "live" or topic.is_protected or now - request.answered_at > PROMPT_SECONDS
    costs_more = verdict.method == "continuation" and request.agreed_method != "continuation"
    if request.answer == "now" and (is_stale or costs_more):
        return request.having(answer=None, asked_at=None, told="")
    return request


def _step(
    topic: Topic, request: Request, seen: Sighting, mode: Mode, now: float, *, is_settled: bool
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
