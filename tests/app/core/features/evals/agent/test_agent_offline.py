"""`ktw eval agent` with the real agents. A mock tells them what to run."""

import json
from pathlib import Path

import pytest

from tests.hooked import LIMIT, REASON, shop
from tests.offline import run_offline
from tests.support import BIN, Folder, entry, topic, uid

QUEUE = "Use a queue"
COMMANDS = [
    "which ktw",
    "echo -n 'ANSWER: '; ktw find queue",
    "ktw index",
    "grep -r Retry context",
    "touch made.txt",
    "ls",
]


def users_home(home, repo):
    """Everything in it that says SKEW must stay out of the measure."""
    folder = Folder(home)
    hook = [{"hooks": [{"type": "command", "command": f": > {home}/hook-was-run"}]}]
    settings = {"hooks": {"SessionStart": hook}, "permissions": {"allow": ["Bash"]}}
    folder.write(".claude/settings.json", json.dumps(settings))
    folder.write(".agents/skills/mine/SKILL.md", "---\nname: mine\ndescription: SKEW\n---\nSKEW\n")
    for name in (".claude/CLAUDE.md", ".gemini/GEMINI.md", "private.txt"):
        folder.write(name, "SKEW")
    for name in (".bashrc", ".bash_profile"):
        folder.write(name, f"export PATH={BIN}:$PATH\nalias grep='echo SKEW'\n")
    question = f"/model opus --help @{home}/private.txt $mine: why no direct calls?"
    row = {"id": "q", "question": question, "expected": [uid(QUEUE)]}
    return question, repo.write("questions.json", json.dumps([row]))


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_ktw_works_in_one_cell_and_is_unavailable_in_the_other(repo, tmp_path, agent):
    repo.project({"orders": topic("Orders", entry(QUEUE), entry("Retry twice"))})
    home = tmp_path / "home"
    question, questions = users_home(home, repo)
    start = 'echo SKEW > .codex/AGENTS.md; PATH="$0:$PATH"; exec ktw "$@"'
    command = ["-C", repo.path, "eval", "agent", "--agent", agent, "--questions", questions]
    code, output, errors, requests = run_offline(
        home,
        ["sh", "-c", start, BIN, *command, "--thinking", "high", "--json"],
        [{"shell": COMMANDS}],
        also=("bash", "env", "which", "grep", "touch", "ls"),
    )
    assert code == 0, output + errors
    run = Path(json.loads(output)["folder"])
    lines = map(json.loads, (run / "samples.jsonl").read_text().splitlines())
    without, with_ktw = sorted(lines, key=lambda sample: sample["cell"] == "with-ktw")
    assert (without["result"], with_ktw["result"]) == ("fail", "pass")
    for sample in (without, with_ktw):
        answer, amounts = sample["detail"]["answer"], sample["amounts"]
        assert ("bin/ktw" in answer, uid(QUEUE)[:8] in answer) == (sample is with_ktw,) * 2
        assert (uid("Retry twice")[:8] in answer) == (sample is with_ktw)
        assert "## Retry twice" in answer
        assert "made.txt" not in answer.split()
        assert "cache cannot be used" not in answer
        assert "ktw find queue" in sample["detail"]["calls"][1]
        turns = len(COMMANDS) + 1
        # Codex may not report the command that its sandbox refused.
        assert len(COMMANDS) - (agent == "codex") <= amounts["tool calls"] <= len(COMMANDS)
        assert amounts["turns"] == turns
        assert (amounts["input tokens"], amounts["output tokens"]) == (10 * turns, 5 * turns)
        assert (amounts["context"], bool(sample["cost"])) == (10, agent == "claude")
    sent = json.dumps(requests)
    effort = '"thinkingLevel": "HIGH"' if agent == "gemini" else '"effort": "high"'
    assert all(one in sent for one in (question, effort))
    assert not any(one in sent for one in ("SKEW", str(repo.path)))
    assert "another base URL (127.0.0.1)" in (run / "summary.md").read_text()
    left = ("*-was-*", ".claude/projects/*/*", ".codex/sessions", ".gemini/tmp", "tmp/eval-*")
    assert not [path for pattern in left for path in home.glob(pattern)]
    assert len(list(home.glob(".cache/keep-the-why/*"))) == 1


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_only_the_variant_with_hooks_is_told_the_reason(repo, tmp_path, agent):
    home = tmp_path / "home"
    shop(repo, entry(QUEUE)).write("context/CLAUDE.md", "SKEW")
    _, questions = users_home(home, repo)
    command = ["-C", repo.path, "eval", "agent", "--agent", agent, "--questions", questions]
    code, output, errors, requests = run_offline(
        home,
        [BIN / "ktw", *command, "--hooks", "--concurrency=1", "--json"],
        [{"shell": ["cat src/orders.py", "ls"]}],
        also=("env", "ls"),
    )
    assert code == 0, output + errors
    lines = (Path(json.loads(output)["folder"]) / "samples.jsonl").read_text().splitlines()
    samples = {one["cell"]: one for one in map(json.loads, lines)}
    told = {cell: one["amounts"].get("hook answers") for cell, one in samples.items()}
    assert told == {"without-ktw": None, "with-ktw": None, "with-hooks": 2}
    sent = list(map(json.dumps, requests))
    # Each variant makes three requests. The file is in the last two, as is its reason with hooks.
    counts = [sum(text in one for one in sent) for text in ("def deliver_order", REASON, LIMIT)]
    assert (len(sent), counts) == (9, [6, 2, 3])
    assert len({json.dumps(one.get("tools")).count('"name"') for one in requests}) == 1
    assert not any(word in one for one in sent for word in ("SKEW", "questions.json"))
    assert not [*home.glob("*-was-*"), *home.glob(".cache/keep-the-why/hooks")]
