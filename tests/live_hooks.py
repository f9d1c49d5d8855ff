"""The real agents with ktw's hooks. `run_offline` runs each scenario by its name."""

import json
import os
import subprocess
import sys
from pathlib import Path

from ktw_tui.core.agents.codex.hook_config import HOOK_CONFIG
from ktw_tui.core.agents.table import get_agent
from tests.hooked import shop
from tests.live_agents import RealAgents, _trusted_project
from tests.support import BIN

_HEADLESS = {
    "claude": "claude -p --permission-mode acceptEdits Go",
    "codex": "codex exec -s danger-full-access -c approval_policy=never Go",
}


def headless(project, agent):
    """After setup, and after the user has accepted the hashes that Codex itself gives."""
    project.json("setup", "--yes")
    before = _doctor(project, agent)
    if agent.hook_config is HOOK_CONFIG:
        with (Path.home() / ".codex/config.toml").open("a") as config:
            for one in _codex_hooks(project):
                config.write(f'[hooks.state."{one["key"]}"]\ntrusted_hash="{one["currentHash"]}"\n')
    project.json("hooks", "refresh")
    command = _HEADLESS[agent.name].split()
    subprocess.run(command, cwd=project.path, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    return [before, _doctor(project, agent)]


def managed(project, agent):
    """Returns the calls of the `ktw` on PATH, which only the project's own hooks use."""
    project.json("hooks", "refresh")
    agents = RealAgents(project)
    try:
        agents.start(framework=agent.id)
        agents.converse("Go")
    finally:
        agents.tmux("kill-server")
    calls = Path.home() / "calls"
    return calls.read_text().count("hook") if calls.exists() else 0


def managed_after_setup(project, agent):
    project.json("setup", "--yes")
    return managed(project, agent)


def _doctor(project, agent):
    checks = json.loads(project.ktw("--json", "doctor").stdout)["checks"]
    return next(one["state"] for one in checks if one["name"] == f"{agent.name} hooks")


def _codex_hooks(project):
    client = {"clientInfo": {"name": "test", "version": "1"}}
    requests = [("initialize", client), ("hooks/list", {"cwds": [str(project.path)]})]
    with subprocess.Popen(["codex", "app-server"], stdin=-1, stdout=-1, text=True) as server:
        for number, (method, given) in enumerate(requests):
            print(json.dumps({"id": number, "method": method, "params": given}), file=server.stdin)
            server.stdin.flush()
            while (reply := json.loads(server.stdout.readline())).get("id") != number:
                pass
        server.stdin.close()
        server.wait()
    return reply["result"]["data"][0]["hooks"]


if __name__ == "__main__":
    scenario, name = sys.argv[1:]
    program = Path.home() / "bin/ktw"
    program.write_text(f'#!/bin/sh\necho "$1" >> {Path.home()}/calls\nexec {BIN}/ktw "$@"\n')
    program.chmod(0o700)
    config = Path.home() / ".codex/config.toml"
    config.write_text(f'sandbox_mode = "danger-full-access"\n{config.read_text()}')
    os.environ.update(GIT_AUTHOR_EMAIL="a@example.org", GIT_COMMITTER_EMAIL="a@example.org")
    os.environ.update(GIT_COMMITTER_NAME="Test Author")
    project = shop(_trusted_project(has_server=False))
    project.write(".claude/settings.local.json", '{"permissions": {"defaultMode": "acceptEdits"}}')
    project.hand_off(next_step="Batch the deliveries.")
    result = globals()[scenario](project, get_agent(name))
    told = [one["event"] for one in project.json("hooks", "log")["told"]]
    print(json.dumps([result, told, (project / "src/orders.py").read_text()]))
