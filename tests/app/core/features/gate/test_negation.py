"""A prerequisite that the sentence denies is unmet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.gate.advice import advise
from ktw_tui.core.features.gate.matching import evaluate

BUILD = "ready to build: decisions locked, done when tests pass, {}, constraints met"


def unmet(rules, sentence):
    verdict = evaluate(rules, sentence)
    assert verdict.checks
    return [check.id for check in verdict.checks if check.is_unmet]


def test_every_denied_prerequisite_is_named(built_in):
    assert unmet(built_in, "ship it, tests are not done") == ["dod_met", "artifacts_present"]
    denials = "no decisions locked, no done criteria, irreversible, constraints violated"
    assert len(unmet(built_in, f"ready to build: {denials}")) == 4


@pytest.mark.parametrize(
    "evidence",
    [
        *("no tests", "without tests", "we haven't tested it", "we havent run the tests"),
        *("tests aren’t written", "TESTS ARE NOT WRITTEN", "never tested", "not yet tested"),
        *("tests are failing", "failing tests", "with 3 failing tests", "tests fail on CI"),
        *("tests for the new parser are still missing", "skipped the tests", "test failures"),
        *("tests: TODO", "TODO: tests", "TODO: docs, tests", "tests TBD", "tests pending"),
        *("tests: not yet", "tests (failing)", "tests — none", "tests? no", "tests=false"),
        *("tests: 10 passed, 2 failed", "tests written but not run", "tests ran but they fail"),
        *(
            "no tests, logs or screenshots",
            "no docs, unit tests, or logs",
            "neither tests nor logs",
        ),
        *("without docs and tests", "tests and docs are missing", "tests, docs and notes: none"),
        *("\n- [ ] tests\n- [x] docs", "\nMissing:\n- docs\n- tests", "❌ tests", "tests ❌"),
        *("tests (unit and e2e) are failing", "the tests that we wrote fail", "tests timed out"),
        *("tests which cover login do not pass", "tests are _not_ passing", "no time for tests"),
        *("tests will follow", "still need tests", "yet to test", "once the tests pass"),
        *("tests are\nnot written", "I don't think that the tests pass", "except for the tests"),
        *("haven't fixed the failing tests", "no time to fix failing tests", "0 tests"),
        *("tests are failing, see the logs", "no tests pass, see the logs", "tests incomplete"),
        *("tests were deleted", "tests are commented out", "tests aborted", "tests hang"),
        *("tests are still running", "tests are non-existent", "minus the tests", "lost the logs"),
        *("other than the tests", "all but the tests", "0/12 tests pass", "tests aint written"),
        *("tests are nowhere near green", "I doubt the tests pass", "tests are anything but green"),
        *("tests are in progress", "tests not needed", "lack of evidence", "are there tests? ok"),
        *(
            "tests no longer pass",
            "not every test passes",
            "tests do not pass yet",
            "tests are red",
        ),
    ],
)
def test_denied_evidence(built_in, evidence):
    assert unmet(built_in, f"ship it, finished; {evidence}") == ["artifacts_present"]


@pytest.mark.parametrize(
    "evidence",
    [
        *("no failing tests", "no tests fail", "tests are not failing", "no test failures"),
        *("tests no longer fail", "none of the tests failed", "not without tests"),
        *("tests: 10 passed, 0 failed", "tests pass without errors", "fixed the failing tests"),
        *("no blockers, tests pass", "no blockers and tests pass", "no errors in the logs"),
        *("no screenshots, but tests pass", "tests pass, screenshots not needed"),
        *(
            "tests show that it does not crash",
            "tests cover the missing file",
            "error logs attached",
        ),
        *("not only reviewed but tested", "tests pass, nothing is missing", "tests: yes"),
        *("\nno blockers\ntests pass", "\n- [x] tests\n- [ ] blog post", "the no-op is tested"),
        *("TODO: blog post. Tests pass", "tests pass and we don't expect trouble"),
        *("logs don't show any errors", "tests pass with no regressions", "tests pass, no docs"),
    ],
)
def test_a_negation_of_something_else_or_a_double_one_denies_nothing(built_in, evidence):
    assert unmet(built_in, f"ship it, finished; {evidence}") == []


@pytest.mark.parametrize(
    "sentence",
    [
        "ready to plan: the problem is that users can't log in; constraints reviewed",
        "ready to plan: the goal is not to lose orders, no constraints violated",
        "ready to plan: we need to fix the issue, the problem is missing data, rules checked",
        "ready to build: decided not to use Redis, DoD written, no one-way doors, constraints met",
        "ready to build: decided, done when nothing fails, nothing irreversible, constraints hold",
    ],
)
def test_a_statement_may_be_about_something_that_is_wrong(built_in, sentence):
    assert unmet(built_in, sentence) == []


@pytest.mark.parametrize(
    ("risk", "is_met"),
    [
        *((one, True) for one in ("no irreversible steps", "this is not irreversible")),
        *((one, True) for one in ("we can't undo it", "the migration is irreversible")),
        *((one, True) for one in ("irreversible: none", "irreversible: the migration")),
        *((one, False) for one in ("irreversibility isn't assessed", "irreversible")),
        *((one, False) for one in ("haven't assessed irreversibility", "irreversibility: TBD")),
        *(
            (one, False)
            for one in ("no irreversibility assessment", "no idea what is irreversible")
        ),
    ],
)
def test_a_check_about_a_risk_takes_either_answer(built_in, risk, is_met):
    assert unmet(built_in, BUILD.format(risk)) == ["irreversibility_assessed"] * (not is_met)


@pytest.mark.parametrize(
    ("check", "meeting", "failing"),
    [
        (
            "no blockers",
            ["no blockers", "without blockers", "blockers: none", "no blockers remain"],
            ["two blockers", "blockers remain", "blockers not resolved", "not without blockers"],
        ),
        (
            "no blockers, unblocked",
            ["blockers resolved", "we don't have any blockers", "unblocked"],
            ["haven't checked for blockers", "not unblocked", "unblocked, but one blocker is new"],
        ),
        ("not blocked", ["we aren't blocked"], ["we are blocked"]),
        ("no failing tests", ["no failing tests", "tests pass"], ["failing tests", "no tests"]),
        ("zero warnings", ["no warnings", "0 warnings"], ["12 warnings", "zero docs"]),
        ("failing test", ["wrote a failing test"], ["no test"]),
        ("reversible", ["it is reversible"], ["it is irreversible", "not reversible"]),
    ],
)
def test_a_check_whose_own_words_are_negative(rules_of, check, meeting, failing):
    rules = rules_of(["go | a | b | clear | send"], [f"clear | {check} | Say so."])
    assert [one for one in meeting + failing if unmet(rules, f"send it; {one}")] == failing


_PIECES = [
    "not",
    "no",
    "failing",
    "tests",
    "done",
    "and",
    "or",
    ",",
    ":",
    "\n",
    "?",
    "if",
    "é",
    "_",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=14).map(" ".join))
def test_nothing_that_is_said_elsewhere_takes_a_denial_back(built_in, other):
    for sentence in (f"{other}. Ship it. Tests fail.", f"Ship it. Tests fail. {other}"):
        verdict = evaluate(built_in, sentence)
        assert verdict.outcome.status == "NOT_READY"
        assert "artifacts_present" in [one.rule for one in advise(verdict)]
