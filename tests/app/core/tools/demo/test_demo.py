import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.core.features.models.choosing import open_model, user_settings
from ktw_tui.core.features.profiles import controls
from ktw_tui.core.features.profiles.orchestrator import wait_for_switch
from ktw_tui.core.index.left_out import grouped, left_out
from ktw_tui.core.llm.model import Message
from ktw_tui.core.model.entry import KINDS
from ktw_tui.core.project.linter import lint_project
from ktw_tui.core.system.errors import ModelFailed
from ktw_tui.core.tools.demo.lifetime import demo
from ktw_tui.core.tools.doctor.checks import run_checks
from ktw_tui.tui.main import main
from ktw_tui.tui.specs.keymap import load_keymap
from tests.sessions import OPERATOR, Sessions, eventually, user_config
from tests.support import Folder, require, titles

_WAIT_IN_THE_DEMO = """
import sys
from ktw_tui.core.tools.demo.lifetime import demo

def progress(step):
    print(step, flush=True)
    if step.startswith("waiting"):
        sys.stdin.read()

with demo(progress):
    pass
"""


@pytest.fixture
def own_agents(tmp_path, private_home, monkeypatch):
    """A user with agents, a key and signed commits. Returns a file that using any would make."""
    programs, used = Folder(tmp_path / "bin"), tmp_path / "used"
    for name in ("claude", "codex", "gemini", "signer"):
        programs.write(name, f"#!/bin/sh\ntouch {used}\nexit 1\n").chmod(0o700)
    with open(private_home / "gitconfig", "a") as config:
        config.write("[commit]\ngpgsign = true\n[gpg]\nprogram = signer\n")
    user_config('[model]\nprovider = "claude"\n')
    monkeypatch.setenv("PATH", f"{programs.path}:{os.environ['PATH']}")
    monkeypatch.setenv("OPENAI_API_KEY", "the-users-own")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "The User")
    return used


def check_contents(project, workspace):
    assert lint_project(str(project.path)).findings == []
    assert project.git("status", "--porcelain") == ""
    assert set(project.git("log", "--format=%cn").split()) == {"demo"}
    roles = {"demo", "Backend developer", "On-call engineer", "Security reviewer"}
    assert set(project.git("log", "--format=%an").splitlines()) == roles
    assert titles(workspace.find("status:reverted").hits) == ["Compress large payloads"]
    assert titles(workspace.find('"home page"').hits) == [
        "Read at most 4 kB of a receiver's answer"
    ]
    assert set(workspace.refresh().kinds) == set(KINDS)
    assert grouped(left_out(workspace)) == [("vendor/", "vendored", 2)]
    assert titles(workspace.find("status:superseded").hits) == [
        "Retry every minute",
        "Double the delay after each failure",
    ]
    assert workspace.refresh().waiting == 4
    (run,) = RunStore(str(project.path)).listing().runs
    counts = run.status.counts
    assert (run.status.state, run.export, counts.errors) == ("finished", "exported", 0)
    assert counts.passes > counts.failures > 0
    findings = run_checks(str(project.path), load_keymap).findings
    assert {one.state for one in findings.values()} == {"ok", "missing", "skipped"}
    assert findings["gate"].found == "4 transitions, 2 saved cases"
    assert findings["handoffs"].found == "4 handoffs, 3 not reviewed"


def switch_the_busy_agent(agents):
    agents.reaches("idle", "retries")
    agents.shows("Stand-in agent on claude-stand-in", "retries")
    agents.press("go onn", "BSpace", "Enter", name="retries")
    agents.shows("> go on\n", "retries")
    agents.reaches("busy", "retries")
    agents.pin("retries", framework="codex")
    agents.orchestrate(until=lambda: agents.status("retries").step == "asking")
    wait_for_switch(
        agents.controller,
        controls.answer(agents.controller, OPERATOR, "retries", "now"),
    )
    agents.shows("Stand-in agent on codex-stand-in", "retries")
    agents.shows("- Sleep in the worker — It holds", "retries")
    agents.pin("signing", framework="gemini")
    for prompt, method in (("first", "continuation"), ("second", "resume")):
        controls.start(agents.controller, OPERATOR, "signing", where="here", prompt=prompt)
        agents.shows(f"> {prompt}", "signing")
        agents.reaches("busy", "signing")
        assert agents.topic("signing").session.method == method
        controls.stop(agents.controller, OPERATOR, "signing", confirmed=True)
    agents.reaches("idle", "retries")


def test_the_demo_is_whole_reaches_nothing_of_the_users_and_leaves_nothing(
    own_agents, private_home, workspace
):
    require("tmux")
    before = dict(os.environ), sorted(private_home.rglob("*")), signal.getsignal(signal.SIGTERM)
    with demo() as root:
        project = Folder(Path(root))
        check_contents(project, workspace(project))
        switch_the_busy_agent(agents := Sessions(project))
        assert not user_settings().names_a_model
        for provider in (None, "codex"):
            with pytest.raises(ModelFailed, match="the demo's stand-in agent, which has no model"):
                open_model(user_settings({"provider": provider})).reply(
                    "", [Message("user", "Hello")]
                )
        agent = int(agents.tmux("display", "-p", "#{pane_pid}"))
        folders = [os.environ[name] for name in ("HOME", "KTW_RUNTIME_DIR")]
    after = dict(os.environ), sorted(private_home.rglob("*")), signal.getsignal(signal.SIGTERM)
    assert after == before
    assert not any(map(os.path.exists, [root, *folders, own_agents]))
    eventually(lambda: has_ended(agent))


def has_ended(pid):
    """Also one that nobody has reaped, as in a container without an init."""
    try:
        return not Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return True


def test_it_builds_without_tmux_and_a_hang_up_removes_it(tmp_path):
    programs, temporary = Folder(tmp_path / "bin"), Folder(tmp_path / "with space é")
    (programs / "git").symlink_to(shutil.which("git"))
    with subprocess.Popen(
        [sys.executable, "-c", _WAIT_IN_THE_DEMO],
        env=os.environ | {"PATH": str(programs.path), "TMPDIR": str(temporary.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        steps = list(iter(lambda: child.stdout.readline().partition("waiting")[0], ""))
        assert steps[-1].startswith("starting no agent, as tmux is not installed; install it")
        assert list(temporary.path.glob("*/courier/context/retries.md"))
        child.send_signal(signal.SIGHUP)
        assert child.wait() == 128 + signal.SIGHUP
    assert list(temporary.path.iterdir()) == []


def test_it_takes_no_folder(capsys):
    with pytest.raises(SystemExit):
        main(["--demo", "."])
    assert "not allowed with argument --demo" in capsys.readouterr().err
