"""The fixtures are streams of the real agents, whose requests a mock answered."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents.claude import output as claude
from ktw_tui.core.agents.codex import output as codex
from ktw_tui.core.agents.runs import HeadlessResult
from ktw_tui.core.features.models.agent_model import AgentModel
from ktw_tui.core.llm.calls import LoggedModel
from ktw_tui.core.llm.model import Message, ModelChoice
from ktw_tui.core.model.usage import Usage
from ktw_tui.core.system.processes import ProcessResult
from tests.support import SOURCE_ROOT

STREAMS = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((SOURCE_ROOT / "tests/fixtures/streams").iterdir())
}
TWO_REQUESTS = Usage(300, 3000, 60, 70, 0.00175)
SUBAGENT = (
    'Agent {"description": "side task", "prompt": "say hi", "subagent_type": "general-purpose"}'
)
CLAUDE = {
    "tool-call": HeadlessResult("Mock reply 22.", "", TWO_REQUESTS, 2230, ("echo hello",), 2),
    "permission-denied": HeadlessResult(
        "Mock reply 53.", "", TWO_REQUESTS, 2230, ("touch made.txt",), 2
    ),
    # Both results give the running total, and `usage` leaves out the subagent.
    "subagent": HeadlessResult(
        "Mock reply 58.", "", Usage(500, 5000, 120, 170, 0.0035), 1130, (SUBAGENT,), 3
    ),
    # Its total of 0.002625 includes the earlier run.
    "resumed": HeadlessResult("Mock reply 36.", "", Usage(100, 1000, 30, 50, 0.00175), 1130, (), 1),
    "max-turns": HeadlessResult(
        failure="Reached maximum number of turns (1)",
        usage=Usage(100, 1000, 30, 50, 0.00175),
        calls=("echo hello",),
        turns=1,
        is_out_of_turns=True,
    ),
}
THREAD = Usage(300, 3000, 0, 70)
CODEX = {
    "tool-call": HeadlessResult(
        "Mock reply 72.", usage=THREAD, calls=("/bin/bash -lc 'echo hello'",)
    ),
    "command-failed": HeadlessResult(
        "Mock reply 68.", usage=THREAD, calls=("/bin/bash -lc 'ls /nonexistent'",)
    ),
    "command-rejected": HeadlessResult("Mock reply 70.", usage=THREAD),
    "resumed": HeadlessResult("Mock reply 63.", usage=Usage(300, 3000, 0, 150)),
    "bad-model": HeadlessResult(failure="model: bogus-1"),
    "retry-then-error": HeadlessResult(
        failure="We\u2019re currently experiencing high demand, which may cause temporary errors."
    ),
}


def read_claude(output):
    return claude.read_output(ProcessResult(0, output, ""))


def read_codex(output, transcript=""):
    return codex.read_output(ProcessResult(0, output, ""), transcript)


@pytest.mark.parametrize("name", CLAUDE)
def test_claude_counts_everything_once(name):
    assert read_claude(STREAMS[f"claude-{name}"]) == CLAUDE[name]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bad-model", "(bogus-1)"),
        ("model-fallback", "400 mock refusal"),
        ("retry-then-error", "500 mock outage"),
    ],
)
def test_an_api_error_is_no_answer_although_claude_calls_it_a_success(name, cause):
    stream = read_claude(STREAMS[f"claude-{name}"])
    assert cause in stream.failure
    assert stream._replace(failure="") == HeadlessResult(usage=Usage(cost=0.0), turns=0)


@pytest.mark.parametrize("name", CODEX)
def test_codex_counts_everything_once(name):
    assert read_codex(STREAMS[f"codex-{name}"]) == CODEX[name]


def test_the_totals_of_a_codex_thread_are_not_added_up():
    stream = read_codex(STREAMS["codex-tool-call"] + STREAMS["codex-resumed"])
    assert stream.usage == CODEX["resumed"].usage


def test_the_transcript_adds_context_turns_and_what_a_failure_used():
    transcript = STREAMS["codex-transcript"]
    answered = read_codex(STREAMS["codex-tool-call"], transcript)
    assert answered == CODEX["tool-call"]._replace(context=2200, turns=2)
    failed = read_codex(STREAMS["codex-bad-model"], transcript)
    assert failed == CODEX["bad-model"]._replace(usage=THREAD, turns=2)


def test_what_codex_wrote_to_the_cache_is_not_input_too():
    counts = {"input_tokens": 100, "cached_input_tokens": 60, "cache_write_input_tokens": 30}
    event = json.dumps({"type": "turn.completed", "usage": counts})
    assert read_codex(event).usage == Usage(10, 60, 30, 0)


def test_a_stream_that_breaks_off_has_only_its_calls():
    assert read_claude(STREAMS["claude-tool-call"][:-20]) == HeadlessResult(calls=("echo hello",))
    assert read_codex(STREAMS["codex-tool-call"][:-20]) == HeadlessResult(
        calls=CODEX["tool-call"].calls
    )


def test_other_lines_and_line_ends_change_nothing():
    noisy = "a wrapper's greeting\n[1]\n" + STREAMS["claude-tool-call"].replace("\n", "\r\n\n")
    assert read_claude(noisy) == CLAUDE["tool-call"]


@pytest.mark.parametrize(("name", "streams"), [("claude", CLAUDE), ("codex", CODEX)])
def test_an_agent_used_as_a_model_reports_its_usage(folder, monkeypatch, name, streams):
    printed = folder.write("stream", STREAMS[f"{name}-tool-call"])
    script = f'#!/bin/sh\n[ "$1" = mcp ] && echo "[]" || {shutil.which("cat")} {printed}\n'
    folder.write(name, script).chmod(0o700)
    monkeypatch.setenv("PATH", str(folder.path))
    reply = AgentModel(ModelChoice(name, "", None, "", 30)).reply("", [Message("user", "Why?")])
    assert reply == (streams["tool-call"].answer, streams["tool-call"].usage, "")


@given(st.data())
def test_a_value_of_the_wrong_shape_is_no_crash(data):
    events = list(map(json.loads, STREAMS[data.draw(st.sampled_from([*STREAMS]))].splitlines()))
    for event in events:
        part, key = event, data.draw(st.sampled_from([*event]))
        while isinstance(part[key], dict) and part[key] and data.draw(st.booleans()):
            part, key = part[key], data.draw(st.sampled_from([*part[key]]))
        part[key] = data.draw(st.sampled_from([None, "x", 1.5, [], [1], {"a": []}]))
    text = "\n".join(map(json.dumps, events))
    for stream in (read_claude(text), read_codex(text, text)):
        assert stream.answer is None or not stream.failure
        assert all(isinstance(count, int) and count >= 0 for count in (stream.usage or ())[:4])


def test_a_fallback_is_recorded_under_the_model_that_answered(folder):
    notices = [
        n for n in STREAMS["claude-model-fallback"].splitlines(True) if "fallback_model" in n
    ]
    printed = folder.write("stream", "".join(notices) + STREAMS["claude-tool-call"])
    folder.write("claude", f"#!/bin/sh\n{shutil.which('cat')} {printed}\n").chmod(0o700)
    asked = AgentModel(ModelChoice("claude", "opus", None, "", 30), [str(folder / "claude")])
    model = LoggedModel(asked, str(folder.path), "t", "command")
    model.ask("", [Message("user", "Why?")])
    assert model.label == "claude:claude-opus-5"
