import pytest

from ktw_tui.core.agents import reports
from ktw_tui.core.features.profiles.classifier import SessionState, classify
from ktw_tui.core.features.profiles.profile import Profile
from ktw_tui.core.features.profiles.settings import ProfileSettings


def target(**values):
    return ProfileSettings().resolve("orders", Profile(**values)).target


SONNET, OPUS = target(), target(tier="escalated")
CODEX, ASTRA = target(framework="codex"), target(framework="codex", tier="escalated")
OLD_CODEX = target(framework="codex", model="gpt-5.5")
IDLE, UNSAVED = SessionState(reports.IDLE, True), SessionState(reports.IDLE, False)
BUSY = SessionState(reports.WORKING, True)
UNKNOWN = SessionState(reports.UNRECOGNISED, True)


@pytest.mark.parametrize(
    ("applied", "resolved", "session", "method", "loss"),
    [
        (None, OPUS, None, "none", "none"),
        (SONNET, CODEX, None, "none", "none"),
        (SONNET, SONNET, BUSY, "none", "none"),
        (SONNET, target(model=SONNET.model), BUSY, "none", "none"),
        (target(thinking="off"), target(thinking="low"), IDLE, "none", "none"),
        (SONNET, OPUS, BUSY, "resume", "its running turn"),
        (SONNET, OPUS, UNKNOWN, "resume", "any running turn or draft"),
        (SONNET, OPUS, SessionState(reports.DRAFTING, True), "resume", "its draft"),
        (SONNET, target(model="opus"), IDLE, "resume", "none"),
        (SONNET, target(thinking="max"), IDLE, "resume", "none"),
        (SONNET, target(tier="escalated", thinking="max"), IDLE, "resume", "none"),
        (CODEX, ASTRA, IDLE, "resume", "none"),
        (OLD_CODEX, CODEX, IDLE, "resume", "detail, as history is summarised"),
        (
            CODEX,
            target(framework="codex", model="gpt-9"),
            IDLE,
            "resume",
            "detail, if history is summarised",
        ),
        (SONNET, CODEX, IDLE, "continuation", "older history"),
        (CODEX, SONNET, BUSY, "continuation", "older history and its running turn"),
        (CODEX, ASTRA, UNSAVED, "continuation", "older history"),
        (SONNET, target(thinking="max"), UNSAVED, "continuation", "older history"),
    ],
)
def test_each_row(applied, resolved, session, method, loss):
    plan = classify(applied, resolved, session)
    assert (plan.method, plan.loss) == (method, loss)
    assert plan.reason


@pytest.mark.parametrize(("session", "method"), [(IDLE, "resume"), (UNSAVED, "continuation")])
def test_a_tier_change_of_an_idle_claude_is_never_in_flight(session, method):
    for applied, resolved in ((SONNET, OPUS), (OPUS, SONNET)):
        plan = classify(applied, resolved, session)
        assert (plan.method, plan.is_lossless) == (method, method != "continuation")
