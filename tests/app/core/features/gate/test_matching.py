import math
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.gate.advice import advise
from ktw_tui.core.features.gate.matching import as_written, evaluate
from ktw_tui.core.features.gate.words import STOP_WORDS, stems_of


def test_the_stop_words_are_whooshs_with_no_and_not():
    with warnings.catch_warnings(action="ignore"):
        from whoosh import analysis
    assert analysis.STOP_WORDS | {"no", "not"} == STOP_WORDS


def test_stop_words_and_single_letters_are_dropped_and_the_rest_is_stemmed():
    assert stems_of("LET’S not say I can't: B is Shipping, released") == [
        *("let", "say", "ship", "releas")
    ]


@pytest.mark.parametrize(
    ("sentence", "target", "status"),
    [
        ("Start coding tomorrow", "execution", "NOT_READY"),
        ("coding: chosen, DoD written, one-way, constraints hold", "execution", "PASS"),
        ("time to plan; the objective and the policies are clear", "planning", "PASS"),
        ("we are reconsidering", "exploration", "PASS"),
        ("it was released", "completion", "NOT_READY"),
        ("deployed and finished, see the logs", "completion", "PASS"),
        ("to be or not to be", "unknown", "PASS"),
    ],
)
def test_verdicts_of_the_built_in_rules(built_in, sentence, target, status):
    assert evaluate(built_in, sentence).outcome[1:] == (target, status)


def test_the_score_is_bm25_with_an_idf_above_zero(rules_of):
    rules = rules_of(["a | x | y | | ship, ship fast", "b | x | z | | ship"])
    idf = math.log(1 + 0.5 / 2.5)
    expected = [idf * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)), idf * 2.2 / (1 + 1.2 * 0.625)]
    assert [one.score for one in evaluate(rules, "shipped").scores] == pytest.approx(expected)


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_row_order_breaks_a_tie(rules_of, order):
    rules = rules_of([f"{key} | x | {key} | | hand over" for key in order])
    assert evaluate(rules, "handing over").outcome.target == order[0]


def test_one_word_meets_a_prerequisite_and_an_undefined_id_is_listed(rules_of):
    rules = rules_of(["go | a | b | Signed, ghost | send"], ["signed | wet signature | Sign."])
    verdict = evaluate(rules, "send it with SIGNATURES")
    assert [(c.id, bool(c.rule), as_written(c.words)) for c in verdict.checks] == [
        ("signed", True, ["SIGNATURES"]),
        ("ghost", False, []),
    ]
    assert verdict.outcome.status == "PASS"


def test_rules_in_chinese_match(rules_of):
    assert evaluate(rules_of(["go | a | b | | 发布"]), "我们今天发布").outcome.target == "b"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("ship it, tests are not done", ["negation dod_met", "negation artifacts_present"]),
        ("ship it: finished, but the tests don’t pass", ["negation artifacts_present"]),
        ("ship it, finished without tests", ["negation artifacts_present"]),
        ("ship it, done. Tests: not yet", ["negation artifacts_present"]),
        ("ship it, done, tests are\nnot written", ["negation artifacts_present"]),
        ("ship it, done\n- tests pass\n- Nothing is open", []),
        ("start building; this is not irreversible", []),
        ("we cannot ship", ["negation execution-to-completion"]),
        ("not today. Ship it, finished and tested", []),
        ("shipping: not only finished, also tested", []),
        ("start building; no irreversible steps", []),
        ("start building; we can't undo it", []),
        ("start building; irreversibility isn't assessed", ["negation irreversibility_assessed"]),
        ("I need lunch", ["generic_word execution-to-exploration"]),
        ("ready", ["generic_word planning-to-execution"]),
        ("deploying", []),
        ("planning", []),
        ("no lunch", []),
    ],
)
def test_advice(built_in, sentence, expected):
    assert [f"{one.kind} {one.rule}" for one in advise(evaluate(built_in, sentence))] == expected


_WORDS = st.sampled_from(
    [
        "ship",
        "ready",
        "build",
        "plan",
        "back",
        "not",
        "no",
        "done",
        "tests",
        "goal",
        "rule",
        ",",
        ".",
        "é",
        "\x00",
    ]
)


@given(st.lists(_WORDS, max_size=12), st.randoms())
def test_word_order_case_and_repetition_change_no_move(built_in, words, random):
    verdict = evaluate(built_in, " ".join(words))
    shuffled = random.sample(words * 2, 2 * len(words))
    assert evaluate(built_in, " ".join(shuffled).upper()).outcome[:2] == verdict.outcome[:2]
    assert evaluate(built_in, " ".join(words).upper()).outcome == verdict.outcome
    assert all((one.score > 0) == bool(one.words) for one in verdict.scores)
    assert all(word in words for one in advise(verdict) for word in one.words)
