"""Which sessions are given the instructions, and the real agents after `ktw setup`."""

import json

import pytest

from ktw_tui.core.agents.instructions import BLOCK, TEXT
from ktw_tui.core.agents.table import get_agent
from tests.offline import run_offline
from tests.support import BIN, entry, payload, topic, uid


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({}, []),
        ({"AGENTS.md": BLOCK}, ["claude", "codex"]),
        ({"AGENTS.md": BLOCK, "CLAUDE.local.md": "Mine"}, ["codex"]),
        ({"AGENTS.md": BLOCK, "AGENTS.override.md": "Mine"}, ["claude"]),
        ({"AGENTS.md": "Mine\n" * 7_000 + BLOCK}, ["claude"]),
        ({"AGENTS.md": BLOCK, "../CLAUDE.md": "Mine"}, ["codex"]),
        ({"AGENTS.md": BLOCK, "CLAUDE.md": ""}, ["claude", "codex"]),
        ({"CLAUDE.md": BLOCK}, ["claude"]),
        ({"AGENTS.md": "<!-- ktw:begin -->", "CLAUDE.md": b"\xff"}, []),
    ],
)
def test_who_finds_the_block_without_help(folder, files, told):
    for name, text in files.items():
        folder.write(name, text)
    assert [
        a for a in ("claude", "codex") if get_agent(a).instructions.has_block(str(folder.path))
    ] == told


def test_a_session_is_given_the_instructions_unless_setup_did_that(agents):
    agents.start("before", framework="codex")
    assert agents.project.git("status", "--porcelain") == ""
    agents.project.json("setup", "--yes")
    agents.start("after", framework="codex")
    assert [launch["system"] for launch in agents.launches] == [TEXT, ""]


@pytest.mark.parametrize(
    "command",
    [
        "claude -p --allowedTools=mcp__ktw Why",
        "codex exec -c approval_policy=never -c mcp_optional_startup_grace_ms=60000 Why",
    ],
    ids=["claude", "codex"],
)
def test_a_real_agent_calls_the_tools_after_setup(repo, tmp_path, command):
    repo.project({"orders": topic("Orders", entry("Use a queue"))}).json("setup", "--yes")
    trust = """printf '[projects."%s"]\\ntrust_level = "trusted"\\n' "$1" >> .codex/config.toml"""
    calls = [
        ["mcp__ktw__find", {"query": "queue"}],
        ["mcp__ktw__propose_pin", {"topic": "orders", "thinking": "high"}],
    ]
    code, output, errors, requests = run_offline(
        tmp_path / "home",
        ["sh", "-c", f'{trust}; cd "$1"; PATH="$0:$PATH" {command} </dev/null', BIN, repo.path],
        [{"shell": calls}],
    )
    assert (code, uid("Use a queue")[:8] in output) == (0, True), output + errors
    assert json.dumps(requests[-1]).count("## Recorded reasons") == 1
    assert repo.json("profile", "show", "orders")["proposal"]["set"] == {"thinking": "high"}


def test_claude_code_is_followed_into_a_worktree(repo, tmp_path):
    repo.project({"orders": topic("Orders", entry("Use a queue"))}).json("setup", "--yes")
    repo.commit()
    calls = [
        ["EnterWorktree", {"name": "work"}],
        ["mcp__ktw__handoff_add", {"topic": "orders", "payload": payload()}],
    ]
    command = (
        'cd "$1"; PATH="$0:$PATH" claude -p --allowedTools=mcp__ktw,EnterWorktree Go </dev/null'
    )
    code, output, errors, _ = run_offline(
        tmp_path / "home", ["sh", "-c", command, BIN, repo.path], [{"shell": calls}]
    )
    written = [(place / ".ktw").exists() for place in (repo, repo / ".claude/worktrees/work")]
    assert (code, written) == (0, [False, True]), output + errors
