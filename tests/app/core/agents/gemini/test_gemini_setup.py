"""`ktw setup`, the doctor and the hooks, for Gemini CLI."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.agents.gemini.comments import without_comments
from ktw_tui.core.agents.hook_events import EDIT, READ, RESTART, protocol_of
from ktw_tui.core.agents.table import agents_used_in, get_agent
from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.tools.setup import setup
from tests.support import Folder

GEMINI, SETTINGS = get_agent("gemini"), ".gemini/settings.json"


def run(repo, plan=setup.plan_setup):
    edits = plan(str(repo.path), ["gemini"]).edits
    setup.apply(str(repo.path), edits)
    return [edit.path for edit in edits]


def test_it_is_set_up_unasked_only_where_it_is_used(repo, tmp_path, monkeypatch):
    def is_used():
        return "gemini" in agents_used_in(str(repo.path))

    Folder(tmp_path / "bin").write("gemini", "#!/bin/sh\n").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert not is_used()
    os.mkdir(users := f"{os.environ['GEMINI_CLI_HOME']}/.gemini")
    assert is_used()
    os.rmdir(users)
    assert run(repo) == ["GEMINI.md", SETTINGS]
    assert (is_used(), run(repo)) == (True, [])
    assert (run(repo, setup.plan_undo), is_used()) == (["GEMINI.md", SETTINGS], False)


@pytest.mark.parametrize(
    ("name", "text", "gets"),
    [
        ("GEMINI.md", "Mine\r\n", "GEMINI.md"),
        ("GEMINI.md", "Not `@AGENTS.md`\n", "GEMINI.md"),
        ("GEMINI.md", "\ufeff@./AGENTS.md\r\n", "AGENTS.md"),
        (SETTINGS, '{"context": {"fileName": ["AGENTS.md"]}} // Shared', "AGENTS.md"),
        (SETTINGS, '\ufeff{\r\n\t// Mine\r\n\t"url": "http://x/*y*/" /* too */\r\n}', "GEMINI.md"),
        (SETTINGS, "// Nothing yet", "GEMINI.md"),
    ],
)
def test_setup_goes_where_it_reads_and_undo_restores_the_bytes(repo, name, text, gets):
    path = repo.write(name, text)
    assert run(repo) == [gets, SETTINGS]
    assert GEMINI.instructions.has_block(str(repo.path))
    written = json.loads(without_comments((repo / SETTINGS).read_text("utf-8-sig")))
    assert (list(written["mcpServers"]), len(written["hooks"])) == (["ktw"], 4)
    run(repo, setup.plan_undo)
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("text", ["{ // Open", '{"a": "open', "[] // List", '{"hooks": 1 /**/}'])
def test_settings_that_it_could_not_read_are_left_alone(repo, text):
    repo.write(SETTINGS, text)
    with pytest.raises(BadInput, match=r"settings\.json: not"):
        run(repo)


_TOKENS = '{ "hooks" : { "BeforeTool" : [ { "hooks" : [ ] } ] } , "mcpServers" : { "a" : 1 } }'


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["", " ", "\n  ", "/*C*/", " //C\n"]), min_size=26, max_size=26))
def test_no_edit_loses_a_comment_or_a_setting(gaps):
    text = "".join(gap + token for gap, token in zip(gaps, [*_TOKENS.split(), ""], strict=False))
    for config in (GEMINI.mcp_config, GEMINI.hook_config):
        added, removed = config.added(text), config.removed(config.added(text))
        assert json.loads(without_comments(added)) == json.loads(config.added(_TOKENS))
        assert json.loads(without_comments(removed)) == json.loads(_TOKENS)
        assert added.count("C") == removed.count("C") == text.count("C")


@pytest.mark.parametrize(
    ("rules", "own", "start", "cause"),
    [
        ({"": "TRUST_FOLDER"}, {}, "", None),
        ({"/sub": "TRUST_PARENT"}, {}, "", None),
        ({}, {"security": {"folderTrust": {"enabled": False}}}, "", None),
        ({}, {}, "", "not trusted"),
        ({"/": "DO_NOT_TRUST", "": "TRUST_FOLDER"}, {}, "", "not trusted"),
        ({"": "TRUST_FOLDER"}, {"hooksConfig": {"enabled": False}}, "", "switched off"),
        ({"": "TRUST_FOLDER"}, {}, "/sub", "subfolder"),
    ],
)
def test_the_doctor_knows_when_the_hooks_will_run(repo, tmp_path, rules, own, start, cause):
    home, root = Folder(tmp_path / "home"), str(repo.path)
    home.write(".gemini/trustedFolders.json", json.dumps({root + k: v for k, v in rules.items()}))
    home.write(SETTINGS, json.dumps(own))
    assert GEMINI.hook_config.at_launch(root, str(home.path))
    run(repo)
    obstacle = GEMINI.hook_config.obstacle(root, root + start, str(home.path))
    assert cause in obstacle.cause if cause else obstacle is None


def test_its_tools_are_understood():
    def event(name, tool="", **given):
        payload = {"hook_event_name": name, "tool_name": tool, "tool_input": given}
        return protocol_of("gemini").event(payload | {"source": "resume"})

    def reads(tool, **given):
        return [
            (one.path, one.first, min(one.last, 99))
            for one in event("AfterTool", tool, **given).reads
        ]

    assert reads("read_file", file_path="a.py", start_line=3, end_line=5) == [("a.py", 3, 5)]
    assert reads("read_many_files", include=["a.py"]) == [("a.py", 1, 99)]
    assert reads("run_shell_command", command="cat a.py", dir_path="src") == [("src/a.py", 1, 99)]
    edit = event("BeforeTool", "replace", file_path="a.py", old_string="1", new_string="2")
    assert (edit.kind, edit.edits[0].apply("x = 1")) == (EDIT, "x = 2")
    assert event("BeforeTool", "write_file", file_path="a", content="y").edits[0].apply("x") == "y"
    assert (event("BeforeAgent").kind, event("SessionStart").kind) == (READ, RESTART)
    assert event("PreCompress") is None
