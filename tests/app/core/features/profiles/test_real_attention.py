"""The real `claude` and `codex`, offline: when they need a person, and what a prompt becomes."""

import json
import sys

import pytest

from ktw_tui.core.features.profiles.prompts import as_prompt
from tests.live_attention import FIRST_PROMPTS, LATER_PROMPTS
from tests.offline import run_offline

both = pytest.mark.parametrize("framework", ["claude-code", "codex-cli"])

_ESCALATED = {
    "cmd": "echo > made",
    "sandbox_permissions": "require_escalated",
    "justification": "?",
}
_QUESTION = {
    "question": "Which queue?",
    "header": "Queue",
    "multiSelect": False,
    "options": [{"label": one, "description": one} for one in ("Blue", "Red")],
}


def run(home, scenario, framework, reply="Understood."):
    """Returns the scenario's result, and all that the model was sent."""
    command = [sys.executable, "-B", "-m", "tests.live_attention", scenario, framework]
    code, output, errors, requests = run_offline(home, command, [reply], also=["env"])
    assert code == 0, errors
    return json.loads(output), json.dumps(requests)


@pytest.mark.parametrize(
    ("framework", "call"),
    [
        ("claude-code", "echo > made"),
        ("claude-code", ["AskUserQuestion", {"questions": [_QUESTION]}]),
        ("codex-cli", ["exec_command", _ESCALATED]),
    ],
)
def test_a_permission_or_a_question_needs_you_until_it_is_answered(tmp_path, framework, call):
    (waiting, was_made, after), _ = run(tmp_path, "permission", framework, {"shell": [call]})
    assert waiting[:3] == ["busy", True, "it asks for permission or an answer"]
    assert ("nothing was sent" in waiting[3], was_made) == (True, False)
    assert after == ["idle", False, True]


@both
def test_folder_trust_needs_you_and_the_first_prompt_outlasts_it(tmp_path, framework):
    (state, needs_you, refusal), sent = run(tmp_path, "trust", framework)
    assert (state, needs_you, "nothing was sent" in refusal) == ("busy", True, True)
    assert "Once you may" in sent


@both
def test_any_text_reaches_the_model_as_a_prompt(tmp_path, framework):
    (finished, refusal, has_run), sent = run(tmp_path, "texts", framework)
    assert (finished, "half typed" in refusal, has_run) == (["idle", True], True, False)
    for text in (*FIRST_PROMPTS, *LATER_PROMPTS):
        assert json.dumps(as_prompt(text).strip())[1:-1] in sent


@both
def test_shift_enter_begins_a_new_line(tmp_path, framework):
    assert "first\\nsecond" in run(tmp_path, "new_line", framework)[1]
