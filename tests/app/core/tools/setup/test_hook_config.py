"""Installing the hooks beside the user's own, and whether an agent will run them."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents.blocks import CannotEdit
from ktw_tui.core.agents.claude.hook_config import HOOK_CONFIG as CLAUDE
from ktw_tui.core.agents.codex.hook_config import HOOK_CONFIG as CODEX
from ktw_tui.core.agents.codex.session import as_toml
from tests.support import BIN, Folder

_OWN = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '] ktw }'"}]}


@given(
    st.dictionaries(st.sampled_from(["PreToolUse", "Stop", "SessionStart"]), st.just([_OWN, _OWN])),
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_users_hooks_keep_their_places_and_their_bytes(own, indent, newline):
    document = {"model": "é"} | ({"hooks": own} if own else {})
    text = json.dumps(document, indent=indent).replace("\n", newline)
    added = CLAUDE.added(text)
    expected = {e: own.get(e, []) + CLAUDE.groups().get(e, []) for e in {*own, *CLAUDE.matchers}}
    assert json.loads(added) == document | {"hooks": expected}
    assert (CLAUDE.added(added), CLAUDE.removed(added)) == (added, text)


def test_what_the_user_changed_stays():
    document = json.loads(CODEX.added(None))
    document["hooks"]["PreToolUse"][0]["hooks"].append(_OWN["hooks"][0])
    document["hooks"]["PostToolUse"][0]["hooks"][0]["command"] = "uv run ktw hook codex"
    text = json.dumps(document)
    assert CODEX.added(text) == text
    left = json.loads(CODEX.removed(text))["hooks"]
    assert {event: len(one[0]["hooks"]) for event, one in left.items()} == {
        "PreToolUse": 1,
        "PostToolUse": 1,
    }


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": []}', '{"hooks": {}, "hooks": {}}'])
def test_a_file_of_another_shape_is_not_edited(text):
    with pytest.raises(CannotEdit):
        CLAUDE.added(text)


def test_setup_and_undo_restore_files_that_held_nothing(repo):
    texts = {CLAUDE.path: '\ufeff{"hooks": {"PreToolUse": []}}', CODEX.path: "{}\r\n"}
    for path, text in texts.items():
        repo.write(path, text)
    assert not {one["path"] for one in repo.json("setup", "--no-hooks")["changes"]} & {*texts}
    repo.json("setup", "--yes")
    assert all("ktw hook" in (repo / path).read_text() for path in texts)
    repo.json("setup", "--undo", "--yes")
    assert {path: (repo / path).read_bytes().decode() for path in texts} == texts


def cause(config, root, home, inside="."):
    found = config.obstacle(str(root.path), str((root / inside).resolve()), str(home.path))
    return found.cause if found else ""


def test_what_keeps_claude_code_from_running_them(repo, tmp_path, monkeypatch):
    home = Folder(tmp_path / "home/.claude")
    assert "not installed" in cause(CLAUDE, repo, home)
    repo.write(CLAUDE.path, CLAUDE.added(None))
    assert "trust" in cause(CLAUDE, repo, home)
    trust = {"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}
    home.write("../.claude.json", json.dumps(trust))
    assert (cause(CLAUDE, repo, home), "subfolder" in cause(CLAUDE, repo, home, ".claude")) == (
        "",
        True,
    )
    for path, is_passed in ((BIN, False), (home.path, True)):
        with monkeypatch.context() as patch:
            patch.setenv("PATH", str(path))
            assert bool(CLAUDE.at_launch(str(repo.path), str(home.path))) == is_passed
    home.write("settings.json", '{"disableAllHooks": true}')
    assert "disableAllHooks" in cause(CLAUDE, repo, home)
    repo.write(".claude/settings.local.json", '{"disableAllHooks": false}')
    assert cause(CLAUDE, repo, home) == ""


def test_what_keeps_codex_from_running_them(repo, tmp_path):
    home = Folder(tmp_path / "home")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    (other := Folder(tmp_path / "other")).write(CODEX.path, CODEX.added(None))
    assert "main checkout" in cause(CODEX, other, home)
    repo.write(CODEX.path, CODEX.added(None))
    assert "trust this folder" in cause(CODEX, repo, home)
    trust = f'projects."{repo.path}".trust_level = "trusted"\n'
    home.write("config.toml", trust)
    assert "not reviewed" in cause(CODEX, repo, home)
    found = CODEX._found(str(repo.path), str(home.path))
    trust += f"hooks.state = {as_toml({key: {'trusted_hash': one} for key, one in found})}\n"
    for text, expected in (
        (trust + "features.hooks = false", "features.hooks"),
        (trust.replace('{"trusted', '{enabled = false, "trusted', 1), "switched off"),
    ):
        home.write("config.toml", text)
        assert expected in cause(CODEX, repo, home)
    home.write("config.toml", trust)
    assert [cause(CODEX, one, home, ".codex") for one in (repo, other)] == ["", ""]
    shutil.rmtree(other / ".codex")
    assert "without a .codex" in cause(CODEX, other, home)
    repo.write(CODEX.path, CODEX.added(None).replace('"timeout": 5', '"timeout": 6', 1))
    assert "not reviewed" in cause(CODEX, repo, home)
