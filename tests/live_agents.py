"""What an operator does with the real agents. `run_offline` runs each scenario by its name."""

import itertools
import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from ktw_tui.core.agents.table import AGENT_IDS
from tests import sessions
from tests.sessions import Sessions, eventually, user_config
from tests.support import BIN, Folder, entry, topic, uid

REPLY = "Understood, as asked."
sessions._PATIENCE_SECONDS = 120  # Gemini CLI takes many seconds of CPU to start.


class RealAgents(Sessions):
    def say(self, prompt):
        """Codex takes Enter for a part of the text unless there is a pause before it."""
        self.reaches("idle")
        self.press("-l", prompt)
        eventually(lambda: "half typed" in self.status().state_detail, self.screen)
        time.sleep(0.5)
        self.press("Enter")

    def converse(self, prompt):
        self.say(prompt)
        eventually(lambda: self.status().seen.report.has_completed, self.screen)
        self.reaches("idle")

    def switch(self, *flags):
        self.project.json("profile", "set", "orders", "--yes", *flags)
        return self.project.json("profile", "switch-now", "orders", "--go-live")["running"]


def resume(agents, framework):
    agents.start(framework=framework, thinking="low")
    agents.converse("Remember the blue queue")
    running = agents.switch("--tier=escalated", "--thinking=high")
    agents.converse("Second question")
    return running


def continuation(agents, framework):
    """Each agent takes over from the one before it in the table."""
    other = AGENT_IDS[AGENT_IDS.index(framework) - 1]
    agents.project.hand_off(dead_ends=["Polling"])
    agents.start(framework=other)
    agents.converse("Remember the blue queue")
    running = agents.switch(f"--framework={framework}")
    agents.converse("Second question")
    agents.switch("--thinking=high")
    agents.converse("Third question")
    return running


def rejection(agents, framework):
    agents.mode("live")
    agents.start(framework=framework)
    agents.converse("Remember the blue queue")
    agents.switch("--model=bogus")
    for number in (1, 2, 3):
        agents.say(f"Try {number}")
        if framework == "gemini-cli":
            eventually(lambda: agents.status().seen.report.activity.needs_you, agents.screen)
            agents.press("2")  # "Stop", rather than "Keep trying".
        eventually(lambda n=number: agents.status().seen.report.rejections == n, agents.screen)
    agents.orchestrate(lambda: agents.topic().session.target.model != "bogus")
    agents.converse("Second question")
    return agents.topic().parked.pin.model


def proposal(agents, framework):
    agents.start(framework=framework, model="gpt-5.5")
    verbs = ("set orders --yes --thinking=max", "propose orders think hard")
    agents.converse("RUN " + "; ".join(f"{BIN}/ktw profile {verb}" for verb in verbs))
    orders = agents.status().topic
    return [orders.pin.thinking, str(orders.proposal), [action for action, _ in agents.audit()]]


def tools(agents, framework):
    """The mock has the agent call a tool at every prompt. No agent waits for a slow server."""
    numbers = itertools.count(1)

    def finds(title):
        agents.say(f"LOOK {(number := next(numbers))}")
        eventually(lambda: f"SEEN {number}." in " ".join(agents.screen().split()), agents.screen)
        return uid(title)[:8] in agents.screen()

    agents.start(framework=framework)
    for title in ("Use a queue", "Drain the queue"):
        agents.project.project({"queues": topic("Queues", entry(title))})
        if title != "Use a queue":
            agents.switch("--thinking=high")
        eventually(partial(finds, title), agents.screen)
    return agents.project.git("ls-files", "--others", "--exclude=context", "--exclude=.keep-*")


def tools_after_setup(agents, framework):
    agents.project.json("setup", "--yes")
    return tools(agents, framework)


def handoff(agents, framework):
    """With ktw set up in the project, and a hook of the user's that tells when it is run."""
    agents.start(framework=framework)
    agents.converse("Remember the blue queue")
    asked = agents.project.json("profile", "stop", "orders", "--yes")["unsent"]
    agents.project.json("setup", "--yes")
    told = ["/bin/sh", "-c", f": > {Path.home()}/hook-was-run"]
    hooks = [{"hooks": [{"type": "command", "command": told[-1]}]}]
    settings = {"hooks": dict.fromkeys(("SessionStart", "Stop", "SessionEnd"), hooks)}
    Folder(Path.home()).write(".claude/settings.json", json.dumps(settings))
    _add_to_gemini_settings(hooks=dict.fromkeys(("SessionStart", "AfterAgent"), hooks))
    config = Path.home() / ".codex/config.toml"
    config.write_text(f"notify = {json.dumps(told)}\n{config.read_text()}")
    before = agents.project.git("status", "--porcelain")
    agents.project.json("profile", "extract", "orders")
    agents.orchestrate()
    after = agents.project.git("status", "--porcelain")
    changed = sorted(set(after.splitlines()) - set(before.splitlines()))
    listed = agents.project.json("handoff", "list")["handoffs"]
    return [asked, changed, listed, agents.project.json("handoff", "calls")["calls"]]


def catalogue(*_):
    listed = subprocess.run(["codex", "debug", "models", "--bundled"], capture_output=True)
    return json.loads(listed.stdout)["models"]


def _add_to_gemini_settings(**values):
    path = Path.home() / ".gemini/settings.json"
    path.write_text(f"{path.read_text()[:-1]}, {json.dumps(values)[1:]}")


def _trusted_project(*, has_server):
    """Starting ktw's server takes seconds, so most scenarios switch it off as a user would."""
    home = Path.home()
    project = Folder(home / "project").init()
    own = {"hasTrustDialogAccepted": True, "disabledMcpServers": [] if has_server else ["ktw"]}
    claude = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(project.path): own},
    }
    (home / ".claude.json").write_text(json.dumps(claude))
    with (home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{project.path}"]\ntrust_level = "trusted"\n')
        config.write("" if has_server else '[mcp_servers.ktw]\ncommand = "ktw"\nenabled = false\n')
    (home / ".gemini/trustedFolders.json").write_text(
        json.dumps({str(project.path): "TRUST_FOLDER"})
    )
    _add_to_gemini_settings(mcp={"excluded": ["the-users-own", *["ktw"] * (not has_server)]})
    os.environ["XDG_CONFIG_HOME"] = str(home / ".config")
    user_config("[profiles]\nlaunch_check = 0.5\n")
    return project


if __name__ == "__main__":
    scenario, framework = sys.argv[1:]
    agents = RealAgents(_trusted_project(has_server=scenario.startswith("tools")))
    names = (".claude/settings.json", ".codex/config.toml", ".gemini/settings.json")
    settings = [Path.home() / name for name in names]
    try:
        result = globals()[scenario](agents, framework)
    finally:
        if agents.controller.locations.is_in_use:
            agents.tmux("kill-server")
    print(json.dumps([result, "".join(path.read_text() for path in settings if path.exists())]))
