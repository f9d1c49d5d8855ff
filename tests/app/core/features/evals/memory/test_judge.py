import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.evals.memory.judge import JudgeParseError, judge, majority, parse_vote
from ktw_tui.core.features.evals.memory.templates import load_prompt
from ktw_tui.core.features.evals.samples import Vote
from tests.app.core.features.evals.memory.stand_in import CORRECT, incorrect

PARTIAL = json.dumps(incorrect("F2"))


def judged(*replies, request="Grade it."):
    asked = []

    def ask(messages):
        asked.append(messages)
        return replies[len(asked) - 1]

    return judge(ask, "first", request, load_prompt("reminder")), asked


@pytest.mark.parametrize(
    "reply",
    [
        PARTIAL,
        f"Here it is:\n```json\n{PARTIAL}\n```\nThat is all.",
        f"<think>Or {json.dumps(CORRECT)}?</think>{PARTIAL}",
        json.dumps(incorrect("F2") | {"judge_model": "another"}),
    ],
)
def test_a_valid_reply_is_asked_for_once(reply):
    vote, asked = judged(reply)
    assert (vote.model_dump(), len(asked)) == (incorrect("F2") | {"judge_model": "first"}, 1)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "The answer is incorrect.",
        PARTIAL[:-5],
        f"<think>{PARTIAL}",
        f"{PARTIAL} or {json.dumps(CORRECT)}",
        PARTIAL.replace("{", '{"verdict": "correct", '),
        *map(json.dumps, [incorrect(None), incorrect("F6"), {"verdict": "correct"}]),
        json.dumps(CORRECT | {"failure_mode": "F1"}),
        json.dumps(CORRECT | {"verdict": True}),
        json.dumps(CORRECT | {"rationale": " "}),
        json.dumps(CORRECT | {"score": 1}),
    ],
)
def test_an_invalid_reply_gets_one_reminder_and_is_then_an_error(reply):
    vote, (_, second) = judged(reply, PARTIAL)
    assert vote.label == "F2"
    assert [message.role for message in second] == ["user", "assistant", "user"]
    assert all(message.text for message in second) and "cannot be used" in second[2].text
    with pytest.raises(JudgeParseError, match="first gave no valid verdict"):
        judged(reply, reply, PARTIAL)


def test_a_judge_that_parrots_the_answer_has_not_judged():
    answer = json.dumps(CORRECT)
    with pytest.raises(JudgeParseError, match="copied from the request"):
        judged(answer, answer, request=f"Grade this: {answer}")


@given(st.integers(0, len(PARTIAL)), st.integers(0, 3), st.text('{}[]",:\\ n1', max_size=3))
def test_a_damaged_reply_never_becomes_another_verdict(at, cut, inserted):
    try:
        label = parse_vote(PARTIAL[:at] + inserted + PARTIAL[at + cut :], "first", "").label
    except ValueError:
        return
    assert label == "F2" or (label == "F1" and "1" in inserted)


@pytest.mark.parametrize(
    ("labels", "decided"),
    [
        ("F3 correct correct", "correct"),
        ("correct F3", "correct"),
        ("F3 correct", "F3"),
        ("correct F4 F3", "F4"),
        ("F1 F4 F3 F3 F4", "F4"),
        ("correct correct F5 F2 F2", "F2"),
    ],
)
def test_the_majority_decides_and_then_the_earliest_of_those_tied(labels, decided):
    fields = (CORRECT if label == "correct" else incorrect(label) for label in labels.split())
    assert majority([Vote(**one, judge_model="any") for one in fields]).label == decided
