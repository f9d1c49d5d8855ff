import json
import os
import pty
import subprocess
import tomllib

import pytest

from ktw_tui.core.agents.instructions import BLOCK
from ktw_tui.core.agents.table import get_agent
from ktw_tui.core.system.errors import BadInput, Refused
from ktw_tui.core.tools.setup import setup
from tests.support import BIN, config, entry, titles, topic

ENTRY = {"command": "ktw", "args": ["mcp"]}
USUAL = ("claude", "codex")


def tree(folder):
    return {
        str(path.relative_to(folder.path)): path.is_file()
        and (path.read_bytes(), path.stat().st_mode, path.is_symlink())
        for path in folder.path.rglob("*")
        if ".git" not in path.parts
    }


def run(folder, plan=setup.plan_setup, agents=USUAL):
    edits = plan(str(folder.path), agents).edits
    setup.apply(str(folder.path), edits)
    return [edit.path for edit in edits]


def test_it_shows_writes_on_consent_and_undoes(repo):
    shown = repo.ktw("setup")
    assert ("create AGENTS.md" in shown.stdout, "add --yes" in shown.stderr) == (True, True)
    assert (shown.returncode, tree(repo)) == (0, {})
    done = repo.json("setup", "--yes")
    assert [one["path"] for one in done["changes"]] == [
        "AGENTS.md",
        ".mcp.json",
        ".claude/settings.json",
        ".codex/config.toml",
        ".codex/hooks.json",
    ]
    assert json.loads((repo / ".mcp.json").read_text()) == {"mcpServers": {"ktw": ENTRY}}
    assert tomllib.loads((repo / ".codex/config.toml").read_text())["mcp_servers"]["ktw"]["args"]
    written = tree(repo)
    assert not any(str(path) in str(written) for path in (repo.path, BIN))
    assert "nothing to change" in repo.ktw("setup", "--yes").stdout
    assert (repo.json("setup", "--undo")["written"], tree(repo)) == (False, written)
    assert (repo.json("setup", "--undo", "--yes")["written"], tree(repo)) == (True, {})


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 1)])
def test_a_terminal_is_asked(repo, answer, code):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    done = subprocess.run([BIN / "ktw", "setup"], cwd=repo.path, stdin=theirs, capture_output=True)
    os.close(ours)
    os.close(theirs)
    assert (done.returncode, b"[y/N]" in done.stderr, bool(tree(repo))) == (code, True, not code)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AGENTS.md", "\ufeff# Règles\r\n\r\nNo final newline"),
        ("AGENTS.md", ""),
        ("CLAUDE.md", f"An example:\n\n```\n{BLOCK}\n```\n"),
        (".mcp.json", ""),
        (".mcp.json", "{ }"),
        (".mcp.json", '{\n  "mcpServers": {}\n}\n'),
        (".mcp.json", '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"é": {"n": 1.50}\r\n\t}\r\n}'),
        (".codex/config.toml", '\ufeffmodel = "x" # é\r\n[mcp_servers.mine]\r\ncommand = "y"'),
    ],
)
def test_a_users_file_only_gains_lines_and_comes_back_byte_for_byte(repo, name, text):
    repo.write(name, text).chmod(0o640)
    before = tree(repo)
    assert name in run(repo)
    now = (repo / name).read_bytes().decode()
    assert now.startswith("\ufeff") == text.startswith("\ufeff")
    if "\r\n" in text:
        assert "\n" not in now.replace("\r\n", "")
        assert set(text.splitlines()) < set(now.splitlines())
    assert run(repo) == []
    run(repo, setup.plan_undo)
    assert tree(repo) == before


def test_undo_keeps_what_was_added_since(repo):
    run(repo)
    repo.write("AGENTS.md", f"Before\n\n{BLOCK}\n\nAfter\n")
    repo.write(".mcp.json", json.dumps({"mcpServers": {"mine": {}, "ktw": ENTRY}}))
    repo.write(".codex/config.toml", (repo / ".codex/config.toml").read_text() + "[tui]\na = 1\n")
    run(repo, setup.plan_undo)
    assert (repo / "AGENTS.md").read_text() == "Before\n\nAfter\n"
    assert (repo / ".mcp.json").read_text() == '{"mcpServers": {"mine": {}}}'
    assert (repo / ".codex/config.toml").read_text() == "[tui]\na = 1\n"


def test_undo_for_one_agent_leaves_the_others_block(repo):
    run(repo)
    assert run(repo, setup.plan_undo, ["claude"]) == [".mcp.json", ".claude/settings.json"]
    assert run(repo, setup.plan_undo, ["codex"])[:2] == ["AGENTS.md", ".codex/config.toml"]


def test_undo_leaves_no_half_of_an_entry(repo):
    run(repo)
    path = repo / ".codex/config.toml"
    path.write_text(path.read_text() + "[mcp_servers.ktw.tools.find]\napproval_mode = 'approve'\n")
    with pytest.raises(BadInput, match="by hand"):
        run(repo, setup.plan_undo)


def test_an_older_block_is_brought_up_to_date(repo):
    repo.write("AGENTS.md", "A\n<!--KTW:BEGIN-->\nOld\n <!-- ktw:End --> \nB\n")
    run(repo)
    assert (repo / "AGENTS.md").read_text() == f"A\n{BLOCK}\nB\n"


def test_a_personal_file_that_hides_the_block_is_named_and_left_alone(repo):
    repo.write("CLAUDE.local.md", "Mine")
    assert "reads CLAUDE.local.md instead of AGENTS.md" in repo.ktw("setup", "--yes").stderr
    assert (repo / "CLAUDE.local.md").read_text() == "Mine"


def test_a_server_of_that_name_is_the_users(repo):
    repo.write(".mcp.json", '{"mcpServers": {"ktw": {"command": "uv"}}}')
    repo.write(".codex/config.toml", '[mcp_servers.ktw]\ncommand = "uv"\n')
    assert sum("which is kept" in note for note in repo.json("setup")["notes"]) == 2
    changed = ["AGENTS.md", ".claude/settings.json", ".codex/hooks.json"]
    assert run(repo) == run(repo, setup.plan_undo) == changed


@pytest.mark.parametrize(
    ("name", "text", "needs_its_own"),
    [
        ("CLAUDE.md", "Read @./AGENTS.md first\n", False),
        (".claude/CLAUDE.md", "@../AGENTS.md", False),
        ("CLAUDE.md", None, False),
        ("CLAUDE.md", "See [this](AGENTS.md), not ` @AGENTS.md `\n", True),
        (".claude/CLAUDE.md", "Mine\n", True),
    ],
)
def test_claude_reads_the_block_once(repo, name, text, needs_its_own):
    repo.write("AGENTS.md", "Ours\n")
    repo.write(name, text) if text else (repo / name).symlink_to("AGENTS.md")
    before, root = tree(repo), str(repo.path)
    assert not get_agent("claude").instructions.has_block(root)
    assert {path for path in run(repo) if ".md" in path} == {"AGENTS.md", *[name] * needs_its_own}
    assert all(get_agent(agent).instructions.has_block(root) for agent in USUAL)
    run(repo, setup.plan_undo)
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("AGENTS.md", f"{BLOCK}\n{BLOCK}\n", "not one pair"),
        ("AGENTS.md", "A\n<!-- ktw:begin -->\nMine\n", "ktw:begin on line 2"),
        ("AGENTS.md", f"{BLOCK}and mine\n", "text after its marker"),
        ("AGENTS.md", "é".encode("utf-16"), "not UTF-8"),
        ("AGENTS.md", "x" * 1_000_001, "shorten it"),
        ("Agents.md", "Mine", "rename it to AGENTS.md"),
        ("claude.md", "Mine", "rename it to CLAUDE.md"),
        (".mcp.json", '{"mcpServers": {},}', "not valid JSON"),
        (".mcp.json", '{"mcpServers": []}', "not of the form"),
        (".mcp.json", '{"mcpServers": {}, "mcpServers": {}}', "twice"),
        (".codex/config.toml", "[tui", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = {a = {}}", "inline table"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_edited_stops_everything(repo, name, content, cause):
    repo.write(name, content)
    if "rename" in cause and (repo / name.swapcase()).exists():
        pytest.skip("this file system ignores case")
    before = tree(repo)
    with pytest.raises(BadInput, match=cause) as refusal:
        run(repo)
    assert (name in str(refusal.value), tree(repo)) == (True, before)


@pytest.mark.parametrize(
    ("name", "target"), [("AGENTS.md", "../outside.md"), (".codex", ".."), ("CLAUDE.md", ".git/x")]
)
def test_nothing_is_written_through_a_link_that_leaves(repo, name, target):
    (repo / name).symlink_to(target)
    done = repo.ktw("setup", "--yes")
    assert (done.returncode, name in done.stderr, "symlink" in done.stderr) == (2, True, True)
    assert (os.listdir(repo.path.parent), list(tree(repo))) == (["project"], [name])


def test_a_file_that_changed_after_it_was_shown_is_not_written(repo):
    plan = setup.plan_setup(str(repo.path), USUAL)
    repo.write(".mcp.json", "{}")
    with pytest.raises(Refused, match="changed after it was shown"):
        setup.apply(str(repo.path), plan.edits)
    assert list(tree(repo)) == [".mcp.json"]


def test_an_older_config_block_goes_on_working(repo):
    repo.write("AGENTS.md", config(context="why/"))
    repo.write("why/orders.md", topic("Orders", entry("Use a queue")))
    run(repo)
    found = repo.json("index")
    assert (titles(found["hits"]), found["warnings"]) == (["Use a queue"], [])
    assert (repo / "AGENTS.md").read_text().startswith(config(context="why/"))


@pytest.mark.parametrize("own", ["Mine\n" * 8_400, "é字\r\n" * 4_650], ids=["42 kB", "nearly full"])
@pytest.mark.parametrize("is_there", [False, True])
def test_the_block_lands_where_codex_reads_it(repo, own, is_there):
    path = repo.write("AGENTS.md", own)
    if is_there:
        repo.json("setup", "--yes", "--agent=claude")
        assert "beyond the 32 KiB" in repo.ktw("doctor").stdout
    repo.json("setup", "--yes")
    assert b"<!-- ktw:end -->" in path.read_bytes()[:32_768]
    assert repo.json("setup", "--yes")["changes"] == []
    repo.json("setup", "--undo", "--yes")
    assert path.read_bytes() == own.encode()


def test_setup_refuses_where_the_files_above_leave_codex_no_room(repo):
    repo.write("AGENTS.md", "Mine\n" * 8_400)
    repo.write("svc/.keep-the-why", "")
    done = repo.ktw("setup", "--yes", cwd="svc")
    assert (done.returncode, "Codex would not read the block" in done.stderr) == (2, True)
