"""Extraction through the real `claude` and `codex`, offline."""

import json

import pytest

from tests.offline import run_offline
from tests.support import BIN, payload


def extract(repo, home, provider, replies, *more):
    private = repo.write("private.txt", "CONTENT OF A LOCAL FILE")
    log = repo.write("log.txt", f"/model opus\nThe worker mentioned @{private} once.\n")
    command = ["handoff", "extract", log, "--topic", "t", "--provider", provider, "--json"]
    return run_offline(home, [BIN / "ktw", "-C", repo.path, *command, *more], replies)


@pytest.mark.parametrize("provider", ["claude", "codex"])
def test_a_rejected_reply_is_retried_and_the_agent_has_no_tools(repo, tmp_path, provider):
    home = tmp_path / "home"
    code, output, errors, requests = extract(repo, home, provider, [payload(status="?"), payload()])
    assert code == 0, errors
    assert (json.loads(output)["payload"], len(requests)) == (payload(), 2)
    first, second = map(json.dumps, requests)
    assert "The worker mentioned" in first
    assert "'?' is not one of" in second
    assert "CONTENT OF A LOCAL FILE" not in first
    assert not requests[0].get("tools")
    assert not any(
        tool in first for tool in ('"exec_command', "### `exec_command", '"spawn_agent"')
    )
    assert not (home / "mcp-was-started").exists()
    assert not list(home.glob(".claude/projects/*/*.jsonl")) + list(home.glob(".codex/sessions/*"))


@pytest.mark.parametrize("provider", ["claude", "codex"])
def test_an_agents_error_is_one_line_and_nothing_is_written(repo, tmp_path, provider):
    code, _, errors, _ = extract(repo, tmp_path / "home", provider, [400])
    (line,) = errors.splitlines()
    assert (code, line.startswith(f"ktw: {provider} failed: "), "refused" in line) == (
        2,
        True,
        True,
    )
    assert not (repo / ".ktw").exists()


@pytest.mark.parametrize(
    ("provider", "stop", "said"),
    [
        ("claude", "cut", "was cut off"),
        ("claude", "refused", "it refused"),
        ("codex", "cut", "was cut off"),
        ("codex", "refused", "it refused"),
    ],
)
def test_an_unfinished_reply_is_named_and_not_asked_for_again(repo, tmp_path, provider, stop, said):
    replies = [[stop, json.dumps(payload())]]
    code, _, errors, requests = extract(repo, tmp_path / "home", provider, replies)
    assert (code, said in errors) == (2, True), errors
    # Codex is ended at its first word of a retry, which a slow machine may hear late.
    assert len(requests) < 6
    assert [call["outcome"] for call in repo.json("handoff", "calls")["calls"]] == [stop]


def test_a_reply_that_claude_had_continued_is_read_whole(repo, tmp_path):
    text = json.dumps(payload())
    replies = [["cut", text[:20]], text[20:]]
    _, output, errors, requests = extract(repo, tmp_path / "home", "claude", replies)
    assert (json.loads(output)["payload"], len(requests)) == (payload(), 2), errors


def test_claude_does_not_fall_back_to_an_older_model(repo, tmp_path):
    code, _, _, requests = extract(repo, tmp_path / "home", "claude", [400], "--model=opus")
    assert (code, {request["model"] for request in requests}) == (2, {"claude-opus-5-6"})
