"""What an operator does with the real agents without attaching. `run_offline` runs a scenario."""

import json
import os
import sys
import time
from pathlib import Path

from ktw_tui.core.features.profiles import controls, prompts
from ktw_tui.core.system.errors import Refused
from tests.live_agents import RealAgents, _trusted_project
from tests.sessions import OPERATOR, eventually, user_config

FIRST_PROMPTS = ("--version first", "doctor", "/exit now")
LATER_PROMPTS = (
    "-x one\r\nand \x1b[201~\x03two\\",
    "!touch ran",
    "/clear",
    "exit",
    "# a heading",
    "& more",
    "look at @",
    "many lines\n" * 400,
)


def refusal(agents):
    try:
        prompts.send(agents.controller, OPERATOR, "orders", "y")
    except Refused as error:
        return str(error)


def shown(agents, *keys):
    status = agents.project.json("profile", "show", "orders")
    return [status[key] for key in keys]


def finishes(agents):
    eventually(lambda: agents.status().is_unseen, agents.screen)


def texts(agents, framework):
    """The first start is fresh, and the others resume."""
    agents.pin(framework=framework)
    for text in FIRST_PROMPTS:
        if agents.topic().session:
            controls.stop(agents.controller, OPERATOR, "orders")
        controls.start(agents.controller, OPERATOR, "orders", prompt=text)
        finishes(agents)
    for text in LATER_PROMPTS:
        prompts.send(agents.controller, OPERATOR, "orders", text)
        finishes(agents)
    before = shown(agents, "state", "unseen")
    agents.press("-l", "half a")
    eventually(lambda: "half typed" in agents.status().state_detail, agents.screen)
    return [before, refusal(agents), (agents.project.path / "ran").exists()]


def permission(agents, framework):
    user_config('[profiles.commands]\nclaude-code = ["claude", "--permission-mode=default"]')
    agents.pin(framework=framework)
    controls.start(agents.controller, OPERATOR, "orders", prompt="Go on")
    eventually(lambda: agents.status().needs_you, agents.screen)
    waiting = [*shown(agents, "state", "needs_you", "detail"), refusal(agents)]
    was_made = (agents.project.path / "made").exists()
    time.sleep(1)  # Both ignore a key that comes just after the prompt has opened.
    agents.press("Enter")
    finishes(agents)
    return [waiting, was_made, shown(agents, "state", "needs_you", "unseen")]


def trust(agents, framework):
    for name in (".claude.json", ".codex/config.toml"):
        path = Path.home() / name
        path.write_text(path.read_text().replace(str(agents.project.path), "/elsewhere"))
    agents.pin(framework=framework)
    controls.start(agents.controller, OPERATOR, "orders", prompt="Once you may")
    eventually(lambda: agents.status().needs_you, agents.screen)
    waiting = [*shown(agents, "state", "needs_you"), refusal(agents)]
    if "❯ No" in agents.screen():
        agents.press("Down")
        agents.shows("❯ Yes")
    time.sleep(1)
    agents.press("Enter")
    finishes(agents)
    return waiting


def new_line(agents, framework):
    """Through a client, as tmux rewrites the keys that it reads from a terminal."""
    agents.start(framework=framework)
    with agents.attached() as terminal:
        for keys in (b"first", b"\x1b[13;2u", b"second"):
            os.write(terminal, keys)
            time.sleep(0.5)
        agents.shows("second")
        os.write(terminal, b"\r")
        eventually(lambda: agents.status().seen.report.has_completed, agents.screen)


if __name__ == "__main__":
    scenario, framework = sys.argv[1:]
    agents = RealAgents(_trusted_project(has_server=False))
    try:
        print(json.dumps(globals()[scenario](agents, framework)))
    finally:
        agents.tmux("kill-server")
