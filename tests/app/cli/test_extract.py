"""Extraction through the real SDKs, against a loopback server."""

import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.cli.main import main
from ktw_tui.core.handoffs.extract import split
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

    def run(log, *options, provider="openai"):
        if provider:
            monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
            monkeypatch.setenv(
                f"{provider.upper()}_BASE_URL", model.url + "/v1" * (provider == "openai")
            )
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
    code, written, _ = extract(log, "--model", "mine", provider=provider)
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


def test_without_a_model_it_says_how_to_set_one_up(extract):
    code, _, errors = extract("A log.", provider=None)
    assert (code, "Set ANTHROPIC_API_KEY or OPENAI_API_KEY" in errors) == (2, True)


@given(st.text("ab\n[", max_size=200), st.integers(2, 30))
def test_the_parts_add_up_to_the_text_and_keep_their_size(text, size):
    parts = list(split(text, size))
    assert "".join(parts) == text
    assert max(map(len, parts)) <= size
