import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents.any_transcript import parse_transcript
from ktw_tui.core.system.errors import BadInput
from tests.support import SOURCE_ROOT

CLAUDE, CODEX = (
    (SOURCE_ROOT / f"tests/fixtures/{name}-transcript.jsonl").read_text()
    for name in ("claude", "codex")
)


def test_a_claude_transcript_gives_each_turn_once_without_the_withdrawn_prompt():
    turns, session, notes, _ = parse_transcript(CLAUDE, "t")
    assert turns[:5] == [
        "[user]\nMARK_ONE RUNTOOL",
        "[worker]\nI will run it.",
        "[worker calls Bash]\ncommand: echo hello\ndescription: Run a command",
        "[tool result]\nhello",
        "[worker]\nMock reply 113.",
    ]
    assert turns[5] == "[user]\nSLOW"
    assert (turns.count("[tool failed]\n[cut]"), turns[-2]) == (2, "[user]\nMARK_TWO")
    assert (session[:8], notes) == ("44444444", ["1 prompt left out, withdrawn before any answer"])


def test_a_codex_transcript_gives_each_turn_once_with_failures():
    turns, session, notes, _ = parse_transcript(CODEX, "t")
    assert turns[:4] == [
        "[user]\nMARK_ONE RUNTOOL CODEMODE",
        "[worker]\nI will run it.",
        "[worker runs a command: completed, exit code 0]\n$ /bin/bash -lc echo hello\nhello\n",
        "[worker]\nMock reply 122.",
    ]
    text = "\n".join(turns)
    assert all(part in text for part in ("declined", "[turn aborted]", "mock refusal"))
    assert (session[:8], notes, "[cut]" in text) == ("01a2ae11", [], False)


def test_an_item_of_an_unknown_kind_is_passed_on():
    change = {"type": "item.completed", "item": {"type": "file_change", "path": "queue.py"}}
    stream = f'{{"type": "thread.started", "thread_id": "t1"}}\n{json.dumps(change)}'
    assert parse_transcript(stream, "t")[:2] == (["[worker: file_change]\npath: queue.py"], "t1")


def test_a_call_without_an_item_and_a_prompt_typed_mid_turn_are_read():
    call = {"type": "function_call", "name": "exec_command", "arguments": "rm -r build"}
    raw = [call, {"type": "function_call_output", "output": "rejected"}]
    lines = (json.dumps({"type": "response_item", "payload": one}) for one in raw)
    assert parse_transcript(CODEX + "\n".join(lines), "t").turns[-2:] == [
        *("[worker calls exec_command]\nrm -r build", "[tool result]\nrejected")
    ]
    queued = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "No Redis"}}
    assert parse_transcript(CLAUDE + json.dumps(queued), "t").turns[-1] == "[user]\nNo Redis"


def test_a_line_that_was_cut_off_is_kept_and_named():
    turns, _, notes, _ = parse_transcript(CODEX + '{"type": "event_msg", "last words', "t")
    assert turns[-1].endswith("last words")
    assert f"line {CODEX.count(chr(10)) + 1}" in notes[0]


@pytest.mark.parametrize("log", ["$ make\nok", '{"level": "error", "type": "disk"}'])
def test_anything_else_is_a_text_log(log):
    assert parse_transcript(log, "t").turns == [log]


@pytest.mark.parametrize("text", [" \n", '{"type": "mode", "sessionId": "s"}'])
def test_a_file_without_a_conversation_is_refused(text):
    with pytest.raises(BadInput, match=r"empty|no conversation"):
        parse_transcript(text, "t")


_KEYS = st.sampled_from(
    ["type", "message", "content", "text", "uuid", "parentUuid", "payload", "item"]
)
_WORDS = st.sampled_from(
    ["user", "assistant", "tool_use", "tool_result", "event_msg", "item_completed"]
)
_VALUES = st.recursive(
    st.none() | st.integers() | _WORDS,
    lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner),
    max_leaves=8,
)


@given(st.sampled_from([CLAUDE, CODEX]), st.lists(st.dictionaries(_KEYS, _VALUES), max_size=4))
def test_lines_of_any_shape_cost_no_turn(real, strange):
    turns = parse_transcript(real + "\n".join(map(json.dumps, strange)), "t").turns
    expected = parse_transcript(real, "t").turns
    assert turns[: len(expected)] == expected
