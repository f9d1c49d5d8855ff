"""Extraction through the real SDKs, against a loopback server."""

import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.handoffs.extract import split
from ktw_tui.main import main
from tests.mock_model import MockModel
from tests.support import SOURCE_ROOT, payload

KEY = "a-dummy-key"


@pytest.fixture
def model():
    with MockModel() as server:
        yield server


@pytest.fixture
def extract(repo, model, tmp_path, monkeypatch, capsys):
    """In this process, so that each SDK is imported once. No agent is on its PATH."""
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(log, *options, provider="openai", is_named=True):
        if provider:
            monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
            monkeypatch.setenv(
                f"{provider.upper()}_BASE_URL", model.url + "/v1" * (provider == "openai")
            )
            options = (*options, f"--provider={provider}") if is_named else options
        repo.write("log", log)
        code = main(
            ["-C", str(repo.path), "handoff", "extract", "log", "--topic=t", "--json", *options]
        )
        output, errors = capsys.readouterr()
        return code, json.loads(output or "null"), errors

    return run


@pytest.mark.parametrize(("provider", "agent"), [("anthropic", "claude"), ("openai", "codex")])
def test_a_rejected_reply_is_retried_with_its_errors(repo, model, extract, provider, agent):
    row = "{key: risk, required: true, semantics: How risky it is., shape: {enum: [low, high]}}"
    repo.json("contract", "add", "-", stdin=row)
    good = payload(risk="low")
    model.replies = ["Sorry.", payload(), f"Here {{it}} is:\n```json\n{json.dumps(good)}\n```"]
    log = (SOURCE_ROOT / f"tests/fixtures/{agent}-transcript.jsonl").read_text()
    code, written, _ = extract(log, "--model", "mine", provider=provider, is_named=False)
    assert (code, written["payload"], written["extracted_by"]) == (0, good, f"{provider}:mine")
    assert written["session"] in log
    first, second, third = map(json.dumps, model.requests)
    assert all(part in first for part in ("How risky it is.", "echo hello", "MARK_TWO", KEY))
    assert ("has no JSON object" in second, "risk: is missing" in third) == (True, True)


def test_retries_are_bounded_and_then_nothing_is_written(repo, model, extract):
    model.replies = [payload(status="great")]
    code, answer, _ = extract("A log.")
    assert (code, answer["faults"][0]["path"], len(model.requests)) == (1, "status", 3)
    assert not (repo / ".ktw").exists()


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_servers_error_is_one_line_without_the_key(model, extract, provider):
    model.replies = [401]
    code, _, errors = extract("A log.", provider=provider)
    (line,) = errors.splitlines()
    assert (code, "401" in line, KEY in line) == (2, True, False)


def test_a_long_log_is_read_in_parts_and_no_line_or_dead_end_is_dropped(model, extract):
    model.replies = [
        payload(dead_ends=["Polling"], risk=1),
        payload(dead_ends=["Mail"], status="done"),
    ]
    lines = [f"line-{number:04}" for number in range(500)]
    _, written, errors = extract("\n".join(lines), "--part-size", "1000")
    asked = [request["messages"][1]["content"] for request in model.requests]
    assert re.findall(r"line-\d+", "".join(asked)) == lines
    assert f"read in {len(asked)} parts" in errors
    assert "Polling lost orders." in asked[1]
    assert written["payload"] == payload(dead_ends=["Polling", "Mail"], status="done", risk=1)


def test_secrets_reach_neither_the_model_nor_the_file(repo, model, extract):
    seen, invented = "sk-" + "Ab1" * 10, "ghp_" + "a1" * 18
    model.replies = [payload(current_state=invented)]
    _, written, errors = extract(f"{'x' * 990} {seen} end", "--part-size", "1000")
    assert "Ab1" not in json.dumps(model.requests)
    assert invented not in json.dumps(model.requests) + (repo / written["path"]).read_text()
    assert "1 secret masked in the transcript" in errors


def test_a_dry_run_writes_nothing(repo, model, extract):
    model.replies = [payload()]
    assert extract("A log.", "--dry-run")[1]["payload"] == payload()
    assert not (repo / ".ktw").exists()


@pytest.mark.parametrize(
    ("log", "provider"), [("claude", "openai"), ("codex", "anthropic"), ("", "openai")]
)
def test_a_key_alone_draws_no_transcript_to_its_vendor(model, extract, log, provider):
    text = (SOURCE_ROOT / f"tests/fixtures/{log}-transcript.jsonl").read_text() if log else "A log."
    code, _, errors = extract(text, provider=provider, is_named=False)
    assert (code, "choose a model with --provider" in errors, model.requests) == (2, True, [])


def test_a_base_url_gets_a_key_only_by_name(model, extract, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model.replies = [payload()]
    for more in ((), ("--key-env", "OPENAI_API_KEY")):
        assert extract("A log.", "--base-url", f"{model.url}/v1", *more, provider=None)[0] == 0
    assert [request["key"] for request in model.requests] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize(("stop", "said"), [("cut", "was cut off"), ("refused", "it refused")])
def test_an_unfinished_reply_is_no_handoff_although_it_parses(repo, model, extract, stop, said):
    model.replies = [[stop, json.dumps(payload())]]
    code, _, errors = extract("A log.", provider="anthropic")
    assert (code, said in errors, len(model.requests)) == (2, True, 1)
    assert not (repo / ".ktw").exists()


def test_every_call_is_logged_in_private_whatever_came_of_it(repo, model, extract):
    model.replies = [401, ["cut", "{"], "Sorry.", payload()]
    for _ in range(3):
        extract("A log.", "--dry-run", provider="anthropic")
    with (repo / ".git/ktw/model-calls.jsonl").open("a") as log:
        log.write('\n{"id": "cut o')
    calls = repo.json("handoff", "calls")["calls"]
    assert [call["outcome"] for call in calls] == ["failed", "cut", "answered", "answered"]
    assert [call["tokens"] and call["tokens"]["output"] for call in calls] == [None, 5, 5, 5]
    assert (KEY in json.dumps(calls), repo.git("status", "--porcelain")) == (False, "?? log")
    done = repo.ktw("handoff", "calls", "-n1")
    assert done.stdout.endswith("claude-sonnet-5-6 · answered · 10 tokens in and 5 out\n")
    assert "1 line of the log cannot be read" in done.stderr


def test_nothing_is_sent_that_cannot_be_logged(repo, model, extract):
    (repo / ".git/ktw/model-calls.jsonl").mkdir(parents=True)
    code, _, errors = extract("A log.")
    assert (code, "the model was not asked" in errors, model.requests) == (2, True, [])


@given(st.text("ab\n[", max_size=200), st.integers(2, 30))
def test_the_parts_add_up_to_the_text_and_keep_their_size(text, size):
    parts = list(split(text, size))
    assert "".join(parts) == text
    assert max(map(len, parts)) <= size
