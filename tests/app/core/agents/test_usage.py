"""A live conversation's usage, from lines in each agent's own form."""

import json
import os
from datetime import UTC, datetime
from itertools import pairwise
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ktw_tui.core.agents import json_lines
from ktw_tui.core.agents.spending import SessionUsage
from ktw_tui.core.agents.table import AGENT_NAMES, get_agent
from ktw_tui.core.model.usage import Usage
from tests.support import SOURCE_ROOT

each = pytest.mark.parametrize("agent", AGENT_NAMES)
MONDAY, TUESDAY = (datetime(2026, 3, day, 12).astimezone(UTC) for day in (2, 3))
ONE = Usage(input=100, cache_read=1_000, output=50)


def response(agent, number, model="m", at=MONDAY):
    """The lines of a response that used `ONE`, with the repeats that the agent writes."""
    stamp = {"timestamp": at.isoformat()}
    if agent == "claude":
        usage = {"input_tokens": 100, "cache_read_input_tokens": 1_000}
        usages = (usage | {"output_tokens": output} for output in (1, 50, 50))
        messages = ({"id": f"msg_{number}", "model": model, "usage": one} for one in usages)
        events = [{"type": "assistant", "message": one} for one in messages]
        events.append(events[-1] | {"type": "api-request-blob", "requestRef": "another"})
    elif agent == "codex":
        usage = {"input_tokens": 1_100, "cached_input_tokens": 1_000, "output_tokens": 50}
        usage["reasoning_output_tokens"] = 20
        body = {"response_id": f"resp_{number}", "model": model, "usage": usage}
        body["thread_token_usage"] = {key: value * number for key, value in usage.items()}
        count = {"type": "token_count", "info": {"last_token_usage": usage}}
        events = [{"type": "token_usage_record", "payload": body}]
        events += [{"type": "event_msg", "payload": count}] * 2
    else:
        tokens = {"input": 1_100, "cached": 1_000, "output": 30, "thoughts": 20, "total": 1_150}
        message = {"id": f"id-{number}", "type": "gemini", "content": "", "model": model}
        events = [message | {"tokens": one} for one in (None, tokens, tokens)]
        events.append({"$rewindTo": f"id-{number}"})
    return "".join(json.dumps(event | stamp) + "\n" for event in events)


def reader(folder, agent, text, name="session-1-abcdef12.jsonl"):
    return get_agent(agent).usage_reader(str(folder.write(name, text)))


def append(read, text):
    with open(read.transcript, "a") as file:
        file.write(text)
    return read.read()


@each
def test_each_response_counts_once_by_day_and_model(folder, agent):
    lines = [(1, "m", MONDAY), (2, "m", MONDAY), (3, "n", MONDAY), (4, "n", TUESDAY)]
    usage = reader(folder, agent, "".join(response(agent, *one) for one in lines)).read()
    assert {(str(day), model): one for (day, model), one in usage.tokens.items()} == {
        ("2026-03-02", "m"): Usage(200, 2_000, 0, 100),
        ("2026-03-02", "n"): ONE,
        ("2026-03-03", "n"): ONE,
    }
    assert (usage.total, usage.context, usage.responses) == (Usage(400, 4_000, 0, 200), 1_100, 4)


@each
def test_only_new_lines_are_parsed_and_no_change_costs_one_stat(folder, agent):
    read = reader(folder, agent, "".join(response(agent, n) for n in range(50)) + '{"half')
    before = read.read()
    with (
        mock.patch("os.stat", wraps=os.stat) as stat,
        mock.patch("builtins.open") as opened,
        mock.patch("os.scandir") as listed,
    ):
        assert read.read() is before
    assert (stat.call_count, opened.called, listed.called) == (1, False, False)
    with mock.patch.object(json_lines, "json_object", wraps=json_lines.json_object) as parse:
        after = append(read, '": 1}\n' + response(agent, 50))
    assert (0 < parse.call_count <= 4, after.responses, before.total.output) == (True, 51, 2_500)


@each
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cuts=st.lists(st.integers(0, 2_000), max_size=5))
def test_it_does_not_matter_when_the_file_is_read(folder, agent, cuts):
    text = response(agent, 1) + response(agent, 2, "n", TUESDAY)
    read, cuts = reader(folder, agent, ""), [0, *sorted(cuts), len(text) + 2_000]
    for start, end in pairwise(cuts):
        usage = append(read, text[start:end])
    assert usage == reader(folder, agent, text, "whole.jsonl").read()


@each
def test_a_missing_damaged_or_shortened_file(folder, agent):
    assert get_agent(agent).usage_reader(str(folder / "none")).read() == SessionUsage()
    good = response(agent, 1)
    wrong = (
        response(agent, 2).replace("100", '"100"').replace(": 50", ": -5").replace(": 30", ": []")
    )
    damaged = f"\ufeff{good}not json\n[]\n{wrong.replace('2026', 'then')}".replace("\n", "\r\n")
    read = reader(folder, agent, response(agent, 3) * 5 + damaged.replace('1"100"', "null"))
    assert read.read().responses >= 2
    assert min(read.read().total[:4]) >= 0
    folder.write(read.transcript, good)
    assert read.read().total == ONE
    os.remove(read.transcript)
    assert read.read().total == ONE


@pytest.mark.parametrize(
    ("agent", "path"),
    [("claude", "session-1-abcdef12/subagents/a.jsonl"), ("gemini", "abcdef12-0000/a.jsonl")],
)
def test_a_subagent_adds_tokens_but_no_context(folder, agent, path):
    read = reader(folder, agent, response(agent, 1))
    read.read()
    folder.write(path, response(agent, 2, "small").replace("1000", "7"))
    usage = append(read, "{}\n")
    assert ([key.model for key in usage.tokens], usage.context) == (["m", "small"], 1_100)


def test_claudes_cost_is_its_last_running_total(folder):
    def stated(cost, **more):
        return json.dumps({"type": "cost-state", "totalCostUSD": cost, **more}) + "\n"

    read = reader(folder, "claude", response("claude", 1))
    steps = ["", stated(0.25), response("claude", 2), stated(0.5), stated(9, hasUnknownModelCost=1)]
    costs = [(one.total.cost, one.is_cost_behind) for one in (append(read, s) for s in steps)]
    assert costs == [(None, False), (0.25, False), (0.25, True), (0.5, False), (None, False)]


def test_the_window_is_codexs_own_figure_or_known_for_the_model(folder):
    started = {"type": "event_msg", "payload": {"type": "task_started", "model_context_window": 9}}
    assert reader(folder, "codex", json.dumps(started) + "\n").read().window == 9
    real = get_agent("gemini").usage_reader(
        str(SOURCE_ROOT / "tests/fixtures/gemini-transcript.jsonl")
    )
    assert (real.read().window, real.read().total) == (1_048_576, Usage(50, 0, 0, 25))
    assert reader(folder, "gemini", response("gemini", 1, "gateway")).read().window is None
