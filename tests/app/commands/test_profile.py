import json
import os
import pty
import shutil
import subprocess

import pytest

from ktw_tui.core.features.profiles import pins
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.permissions import Caller
from ktw_tui.main import main
from tests.support import BIN, Folder


class Machine:
    """`ktw profile` in this process, without a terminal."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def __call__(self, line, *more, code=0):
        found = main(["-C", str(self.folder.path), "profile", *line.split(), *more, "--json"])
        output, self.errors = self._capsys.readouterr()
        assert found == code, self.errors
        return json.loads(output or "null")

    def write(self, topic, flags):
        self(f"bind {topic}")
        return self(f"set {topic} --yes {flags}")

    def pin(self, topic="orders"):
        return {name: value for name, value in self(f"show {topic}")["pin"].items() if value}

    def take(self, document, code=0):
        self.folder.write("pins.json", "\ufeff" + json.dumps(document, indent=1))
        outcomes = self("import pins.json --yes", code=code)["topics"]
        return {one["topic"]: f"{one['result']}: {one['detail']}" for one in outcomes}


@pytest.fixture
def ktw(repo, capsys):
    return Machine(repo, capsys)


def at_a_terminal(repo, *arguments, typed=""):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    command = [BIN / "ktw", "-C", repo.path, "profile", *arguments]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    for end in (keyboard, terminal):
        os.close(end)
    return done


def test_set_show_clear_and_undo(ktw):
    shown = ktw.write("orders", "--framework=codex-cli --thinking=HIGH")
    profile = {"framework": "codex-cli", "model": None, "tier": "default", "thinking": "high"}
    assert (shown["topic"], shown["profile"]) == ("orders", profile)
    assert shown["origins"] == {"framework": "pin", "tier": "global default", "thinking": "pin"}
    assert (shown["orchestrator"], ktw.errors) == (False, "")
    ktw("set Orders --yes --model=gpt-5.5")
    ktw("set orders --yes --framework=claude-code")
    assert "the model gpt-5.5 is dropped" in ktw.errors
    ktw("clear orders --yes --thinking")
    assert ktw.pin() == {"framework": "claude-code"}
    ktw("clear orders --yes")
    assert ktw.pin() == {}
    ktw("undo orders --yes")
    assert ktw.pin() == {"framework": "claude-code"}


def test_the_text_names_each_origin(repo):
    repo.write(".ktw/config.toml", '[profiles.topics.orders]\ntier = "escalated"\n')
    done = at_a_terminal(repo, "set", "orders", "--thinking=off")
    assert done.stdout.splitlines() == [
        "orders",
        "  agent      Claude Code (default)",
        "  model      claude-opus-5-6 (this topic's default: the escalated model)",
        "  thinking   off (pinned)",
        "  note       claude-opus-5-6 has no thinking level off; it uses low",
        "  session    stopped",
    ]
    assert repo.json("profile", "show", "orders")["operator"] == os.getuid()


def test_a_write_without_a_terminal_needs_an_operator_and_yes(ktw):
    ktw("set orders --yes --model=opus", code=1)
    assert "has no owner" in ktw.errors
    ktw("bind orders")
    ktw("set orders --model=opus", code=1)
    assert "needs --yes" in ktw.errors
    ktw("set orders --yes --model=opus --tier=default", code=2)
    assert ktw.pin() == {}
    log = [(entry["action"], entry["refused"]) for entry in ktw("audit orders")["audit"]]
    assert log == [("set", True), ("bind", False), ("set", True), ("set", True)]


def test_another_users_topic_is_refused_until_it_is_taken_over(ktw, repo, monkeypatch):
    other = os.getuid() + 4_321
    pins.bind(ProfileController(str(repo.path)), Caller(other, has_terminal=False), "orders")
    monkeypatch.setenv("SUDO_UID", str(other))
    for line in ("set orders --yes --model=opus", "bind orders", "protect orders", "start orders"):
        ktw(line, code=1)
        assert f"belongs to user {other}" in ktw.errors
    assert f"owner      user {other}" in repo.ktw("profile", "show", "orders").stdout
    ktw("bind orders --take-over", code=1)
    assert at_a_terminal(repo, "bind", "orders", "--take-over").returncode == 0
    ktw("set orders --yes --model=opus")


def test_a_managed_session_may_only_read_and_propose(ktw, repo, monkeypatch):
    ktw.write("orders", "--model=opus")
    repo.write("pins.json", json.dumps(ktw("export")))
    with monkeypatch.context() as inside:
        inside.setenv("KTW_MANAGED_TOPIC", "prices")
        ktw("propose orders use codex here")
        ktw("propose orders drop the tables", code=2)
        verbs = (
            "bind clear undo reapply confirm dismiss start stop unprotect switch-now wait cancel"
        )
        for line in [*(f"{v} orders" for v in verbs.split()), "mode live", "import pins.json"]:
            ktw(f"{line} --yes", code=1)
            assert "may only propose" in ktw.errors
        assert at_a_terminal(repo, "set", "orders", "--thinking=max").returncode == 1
        assert ktw.pin() == {"model": "opus"}
    assert at_a_terminal(repo, "confirm", "orders", typed="n\n").returncode == 1
    assert at_a_terminal(repo, "confirm", "orders", typed="y\n").returncode == 0
    assert ktw.pin() == {"framework": "codex-cli"}


def test_an_export_is_revalidated_and_a_newer_local_write_wins(ktw, tmp_path, capsys):
    other = Machine(Folder(tmp_path / "other").init(), capsys)
    other.write("older", "--thinking=low")
    other.write("cleared", "--thinking=low")
    for name in ("older", "newer", "absent", "cleared"):
        ktw.write(name, "--model=opus")
    ktw("clear cleared --yes")
    other.write("newer", "--thinking=low")
    document = ktw("export")
    unusable = {"framework": "codex-cli", "model": "opus"}
    document["pins"]["bad"] = document["pins"]["older"] | {"profile": unusable}
    for name in ("absent", "bad"):
        other(f"bind {name}")
    assert other.take(document, code=1) == {
        "absent": "imported: model opus",
        "cleared": "imported: no pin",
        "newer": "kept: the pin here is newer",
        "older": "imported: model opus",
        "bad": "refused: codex-cli cannot run opus",
    }
    assert (other.pin("older"), other.pin("newer")) == ({"model": "opus"}, {"thinking": "low"})


def test_instars_file_only_fills_gaps(ktw):
    ktw.write("1", "--framework=claude-code")
    ktw.write("2", "--thinking=high")
    ktw.write("3", "--model=opus")
    ktw("bind 4")
    ktw("bind 6")
    topics = dict.fromkeys("1235", "codex-cli") | {"4": "pi-cli", "6": "gemini-cli"}
    outcomes = ktw.take({"updatedAt": "2026-01-01", "topics": topics}, code=1)
    assert [outcomes[name].partition(":")[0] for name in "12345"] == [
        *("kept", "imported", "kept", "refused", "refused")
    ]
    assert ktw.pin("2") == {"framework": "codex-cli", "thinking": "high"}
    assert ktw.pin("6") == {"framework": "gemini-cli"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "pins.json"),
        ("[]", "object"),
        ("{}", "format"),
        ('{"format": 2, "pins": {}}', "newer"),
    ],
)
def test_a_file_that_is_no_export(ktw, repo, text, cause):
    repo.write("pins.json", text)
    ktw("import pins.json --yes", code=2)
    assert cause in ktw.errors


def test_the_mode_starts_as_dry_run_and_reading_writes_nothing(ktw, repo):
    assert [ktw(line)["mode"] for line in ("mode", "list", "show orders")] == ["dry-run"] * 3
    assert not (repo / ".git/ktw").exists()
    assert [ktw(line)["mode"] for line in ("mode LIVE", "mode")] == ["live", "live"]


def test_without_tmux_pins_work_and_start_says_what_to_install(ktw, tmp_path, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ktw.write("orders", "--model=opus")["state"] == "stopped"
    ktw("start orders", code=2)
    assert "apt install tmux" in ktw.errors


@pytest.mark.parametrize("name", ["", "../x", "a\x1b[2Jb", "x" * 201])
def test_a_name_that_is_no_topic(ktw, name):
    ktw("bind", name, code=2)
    assert ("topic" in ktw.errors, "\x1b" in ktw.errors) == (True, False)


def test_a_pin_from_the_future_is_refused(ktw):
    ktw.write("orders", "--model=opus")
    theirs = {"profile": {"model": "haiku"}, "written_at": "9999-12-31T23:59:59-12:00"}
    outcomes = ktw.take({"format": 1, "pins": {"orders": theirs}}, code=1)
    assert outcomes == {"orders": "refused: it was written on 9999-12-31; check both clocks"}
    assert ktw("export")["pins"]["orders"]["profile"] == {"model": "opus"}


def test_with_a_broken_config_topics_are_listed_and_no_profile_is_vouched_for(ktw, repo):
    ktw.write("orders", "--model=opus")
    repo.write(".ktw/config.toml", '[profiles.default]\nthinkng = "high"\n')
    listed = ktw("list")
    assert (len(listed["topics"]), "thinkng" in listed["problems"][0]) == (1, True)
    ktw("show orders", code=2)
    assert ktw("protect orders")["protected"]
    assert "thinkng" in ktw.errors


def test_confirming_a_switch_says_what_it_loses(agents):
    agents.mode("live")
    agents.start(model="sonnet")
    agents.say("hang")
    agents.pin(framework="codex")
    assert "only switched while ktw-tui is open" in agents.project.ktw("profile").stderr
    agents.project.json("profile", "propose", "orders", "switch now")
    asked = at_a_terminal(agents.project, "confirm", "orders", typed="n\n").stderr
    assert "from Claude Code (sonnet, thinking medium) to Codex" in asked
    assert ("its running turn?" in asked, agents.models) == (True, ["sonnet"])


def test_an_empty_phrase_proposes_only_what_the_flags_say(project):
    assert project.ktw("profile", "propose", "locks", "").returncode == 2
    assert "give at least one of" in project.json("profile", "audit")["audit"][-1]["detail"]
    proposal = project.json("profile", "propose", "locks", "", "--thinking", "high")
    assert proposal["proposed"] == "thinking high"
