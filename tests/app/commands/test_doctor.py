import json
import os
import shutil

import pytest

from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.tools.doctor import stores
from ktw_tui.main import main
from tests.sessions import pin, user_config
from tests.support import Folder, entry, topic, write_rules

_KEY = "plain-words-as-a-key"


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The whole of PATH. It holds git."""
    folder = Folder(tmp_path / "bin")
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder.path))
    return folder


@pytest.fixture
def doctor(programs, capsys):
    def run(project, code=0):
        assert main(["-C", str(project.path), "doctor", "--json"]) == code
        return {one["name"]: one for one in json.loads(capsys.readouterr().out)["checks"]}

    return run


def named(checks, state):
    return [name for name, one in checks.items() if one["state"] == state]


def files_in(project):
    return {path: path.is_file() and path.read_bytes() for path in project.path.rglob("*")}


def test_what_is_missing_has_a_cure_and_is_no_failure(folder, doctor):
    checks = doctor(folder)
    assert named(checks, "missing") == [
        *("embeddings", "tmux", "claude", "codex", "gemini", "editor", "clipboard", "model"),
        *("repository", "project", "sources", "gate", "setup", "claude hooks", "codex hooks"),
    ]
    assert all(checks[name]["cure"] for name in named(checks, "missing"))
    assert files_in(folder) == {}


def test_it_runs_no_agent_prints_no_key_and_writes_nothing(repo, programs, doctor, monkeypatch):
    programs.write("claude", f"#!/bin/sh\n: > {repo / 'ran'}\n").chmod(0o700)
    user_config(f'[model]\nprovider = "openai"\nbase_url = "http://u:{_KEY}@localhost:1/{_KEY}"\n')
    monkeypatch.setenv("OPENAI_API_KEY", _KEY)
    write_rules(repo.project({"a": topic("A", entry("Apple", status="open"))})).commit()
    pin(ProfileController(str(repo.path)), "a", thinking="high")
    before = files_in(repo)
    checks = doctor(repo)
    assert files_in(repo) == before
    assert _KEY not in json.dumps(checks)
    assert checks["model"]["found"].endswith(" at localhost; no key is sent to it")
    assert checks["claude"]["found"] == str(programs / "claude")
    assert checks["sources"]["found"] == "4 entries from 3 files; 1 record to review"
    assert checks["pins"]["found"] == "1 pinned topic, in dry-run mode"
    assert checks["gate"]["found"] == "2 transitions, 0 saved cases"


def test_an_agent_from_the_config_is_told_apart(folder, programs, doctor):
    programs.write("wrapper", "").chmod(0o700)
    user_config('[profiles]\ncommands = { codex-cli = ["wrapper", "codex"] }\n')
    found = doctor(folder)["codex"]["found"]
    assert found == f"{programs / 'wrapper'}, from commands.codex-cli in your config"


@pytest.mark.parametrize(("version", "state"), [("0.99.0", "warning"), ("0.1000.0", "ok")])
def test_an_agents_version_is_read_from_its_package(folder, programs, doctor, version, state):
    programs.write("lib/package.json", json.dumps({"version": version, "bin": {"codex": "bin/c"}}))
    programs.write("lib/bin/c", "").chmod(0o700)
    (programs / "codex").symlink_to(programs / "lib/bin/c")
    check = doctor(folder)["codex"]
    assert (check["state"], check["found"]) == (state, f"{version} at {programs / 'codex'}")
    assert ("upgrade with `npm install" in check["cure"]) == (state == "warning")


def test_each_fault_is_reported_by_its_own_check(repo, doctor, monkeypatch):
    repo.project({"a": topic("A", entry("Apple", status="maybe"))})
    user_config('[model]\nprovider = "openai"\n[profiles]\ndebounce = "x"\n[keys]\nnope = "x"\n')
    repo.write(".ktw/config.toml", "[profiles]\nnope = 1\n")
    repo.write("odd/gate/transitions.md", "No table.\n")
    repo.write(".ktw/contract/row-0.json", "{")
    repo.write(".ktw/handoffs/2026-01/one.json", "{")
    repo.write(".git/ktw/profiles.sqlite", "not a database" * 20)
    repo.write(".git/ktw/runs/one/manifest.json", "{")
    monkeypatch.setattr(stores, "plan_setup", lambda *_: 1 / 0)
    checks = doctor(repo, code=1)
    assert named(checks, "broken") == [
        *("[profiles]", "[keys]", "model", "lint", "team config"),
        *("gate", "contract", "pins", "setup"),
    ]
    assert {"handoffs", "evals"} <= set(named(checks, "warning"))
    assert checks["lint"]["problems"][0]["path"] == "context/a.md"
    assert checks["setup"]["cure"] == "report this as a bug"


def test_what_cannot_be_read_is_named_once(repo, programs, capsys):
    user_config("[model")
    repo.write(".ktw/config.toml", '"\x1b[2J')
    assert main(["-C", str(repo.path), "doctor"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[-1] == "broken: user config, project"
    assert "skipped pins         the project cannot be read" in lines
    assert any(
        line.startswith("BROKEN  project") and f".ktw{os.sep}config" in line for line in lines
    )


@pytest.mark.parametrize("url", ["localhost:1", "http://[::1"])
def test_a_base_url_without_a_host_is_broken(folder, doctor, monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert doctor(folder, code=1)["model"]["found"] == "the base URL names no host"
