"""Deciding what to do about a topic now. These functions are pure."""

import math
from typing import Literal, NamedTuple

from ...agents.reports import IDLE, IN_BACKGROUND, Observation
from .classifier import NO_LOSS, SessionState, SwitchPlan, classify
from .lifecycle import MAX_ATTEMPTS
from .profile import Profile, Target
from .settings import ProfileSettings, ResolvedProfile
from .stored_topic import Mode, PendingSwitch, Session, StoredTopic

PROMPT_SECONDS = 300

Step = Literal["none", "off", "protected", "asking", "waiting", "debounce", "dry-run", "switch"]

_STEP_TEXTS: dict[Step, str] = {
    "off": "Uses {new} from the next start, because the mode is off",
    "protected": "Uses {new} from the next start, because the session is protected",
    "asking": "Switches to {new} when the agent is idle, {how}",
    "waiting": "Switches to {new} when the agent is idle, {how}",
    "debounce": "Switches to {new} in {seconds} s, {how}",
    "switch": "Switches to {new} now, {how}",
}
_DRY_RUN_TEXT = "Would switch to {new}, {how}, but the mode is dry-run"

_UNDECIDED = SwitchPlan("none", NO_LOSS, "nothing is switched until the config can be read")


class TopicStatus(NamedTuple):
    """A topic, what its session is doing, and what will happen to it next."""

    topic: StoredTopic
    """With its request brought up to date."""
    settings: ProfileSettings
    resolved: ResolvedProfile
    seen: Observation | None
    plan: SwitchPlan
    mode: Mode
    step: Step = "none"
    is_unsaved: bool = False
    """The request differs from the stored one."""
    is_launching: bool = False
    is_extracting: bool = False
    """A model is writing the handoff of its last conversation."""
    seconds_left: int = 0
    """Until the pin has stayed unchanged for long enough to switch."""

    @property
    def is_live(self) -> bool:
        return self.seen is not None and self.seen.presence == "live"

    @property
    def is_running(self) -> bool:
        """Also true if tmux does not answer, as it may be running."""
        return self.seen is not None and not self.seen.is_over

    @property
    def running(self) -> Session | None:
        return self.topic.session if self.is_running else None

    @property
    def needs_you(self) -> bool:
        """The agent waits for a permission or an answer."""
        return self.seen is not None and self.is_live and self.seen.report.activity.needs_you

    @property
    def is_unseen(self) -> bool:
        """The agent has finished a turn, and nobody has looked at it since."""
        seen, session = self.seen, self.running
        if seen is None or session is None or seen.report.activity not in (IDLE, IN_BACKGROUND):
            return False
        inherited = session.started_at if session.has_unseen_turn else 0
        return max(seen.report.turn_ended_at, inherited) > seen.looked_at

    @property
    def active_at(self) -> float | None:
        """When the conversation last grew, or the session began or ended."""
        if self.seen and self.is_live:
            return self.seen.active_at
        return self.topic.ending.at if self.topic.ending else None

    @property
    def step_text(self) -> str:
        """What will happen to the session, or "" if no switch is pending."""
        if self.step == "none" or self.topic.session is None:
            return ""
        is_dry_run = self.mode == "dry-run" and self.step not in ("protected", "switch")
        return (_DRY_RUN_TEXT if is_dry_run else _STEP_TEXTS[self.step]).format(
            new=self.resolved.target.difference_from(self.topic.session.target),
            how=self.plan.how,
            seconds=self.seconds_left,
        )

    @property
    def move(self) -> str:
        """What runs now, and what would run after the switch."""
        old = self.topic.session.target.text if self.topic.session else ""
        return f"{old} → {self.resolved.target.text}"

    @property
    def interrupts(self) -> bool:
        """Whether a stop would interrupt the agent."""
        return self.seen is not None and self.seen.report.activity != IDLE

    def costs_more_than(self, shown: "TopicStatus") -> bool:
        is_lossier = self.plan.method == "continuation" != shown.plan.method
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
    def state_label(self) -> str:
        """The state for people, which says when the agent waits for them."""
        return "needs you" if self.needs_you else "done, not seen" if self.is_unseen else self.state

    @property
    def state_text(self) -> str:
        return self.state_label + ", protected" * self.topic.is_protected

    @property
    def state_detail(self) -> str:
        if self.seen and self.is_running:
            return self.seen.report.activity.reason
        topic = self.topic
        text = topic.ending.text if topic.ending and not self.is_launching else ""
        if text and topic.is_owed_session and topic.attempts:
            tally = f"start {topic.attempts} of {MAX_ATTEMPTS} failed"
            return f"{tally}, and ktw will try again unless you stop it: {text}"
        return text


def assess(
    topic: StoredTopic, seen: Observation | None, settings: ProfileSettings, mode: Mode, now: float
) -> TopicStatus:
    resolved = settings.resolve(topic.name, topic.pin)
    plan = _UNDECIDED if settings.fault else _plan(topic, resolved.target, seen)
    status = TopicStatus(topic, settings, resolved, seen, plan, mode)
    if plan.method == "none" or topic.session is None or seen is None:
        if topic.request is None or settings.fault:
            return status
        topic = topic.replace(request=None).logged("pending", f"no longer: {plan.reason}")
        return status._replace(topic=topic, is_unsaved=True)
    request = _request(topic, resolved.target, plan, seen, mode, now)
    is_across = topic.session.target.framework != resolved.target.framework
    debounce = settings.user.debounce_across_frameworks if is_across else settings.user.debounce
    is_fallback = topic.parked is not None and topic.parked.revision == topic.revision
    waited = now - request.noticed_at  # Negative if the clock was set back.
    seconds_left = math.ceil(debounce - waited) if 0 <= waited < debounce and not is_fallback else 0
    step = _step(topic, request, seen, mode, now, is_settled=not seconds_left)
    status = status._replace(step=step, seconds_left=seconds_left * (step == "debounce"))
    if step == "asking" and request.asked_at is None:
        request = request.replace(asked_at=now)
    if step not in ("debounce", "switch", request.told):
        loss = "" if plan.is_lossless else f"; loses {plan.loss}"
        detail = f"{status.step_text}: {status.move}{loss}"
        topic, request = topic.logged("pending", detail), request.replace(told=step)
    is_unsaved = request != topic.request
    return status._replace(topic=topic.replace(request=request), is_unsaved=is_unsaved)


def preview(status: TopicStatus, pin: Profile) -> TopicStatus:
    """The status right after this pin would be saved."""
    topic = status.topic.replace(pin=pin, parked=None, request=None)
    return assess(topic, status.seen, status.settings, status.mode, now=0)


def _plan(topic: StoredTopic, target: Target, seen: Observation | None) -> SwitchPlan:
    if topic.session is None or seen is None or seen.is_over:
        return classify(None, target, None)
    way_back = topic.parked.way_back if topic.parked else None
    can_return = way_back is not None and way_back.framework == target.framework
    state = SessionState(seen.report.activity, seen.report.can_resume, can_return)
    return classify(topic.session.target, target, state)


def _request(
    topic: StoredTopic,
    target: Target,
    plan: SwitchPlan,
    seen: Observation,
    mode: Mode,
    now: float,
) -> PendingSwitch:
    """Any change of the pin discards the last request and its answer."""
    wanted = f"{topic.revision} {topic.session and topic.session.launch} {target}"
    request = topic.request
    if request is None or request.id != wanted:
        return PendingSwitch(id=wanted, noticed_at=now)
    is_stale = mode == "off" or topic.is_protected or now - request.answered_at > PROMPT_SECONDS
    is_lossier = plan.method == "continuation" != request.agreed_method
    interrupts = seen.report.activity != IDLE and not request.agreed_to_interrupt
    if request.answer == "now" and (is_stale or is_lossier or interrupts):
        return request.replace(answer=None, asked_at=None, told="")
    return request


def _step(
    topic: StoredTopic,
    request: PendingSwitch,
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
