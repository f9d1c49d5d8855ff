"""The places and states of the demo repository that the pictures show."""

import asyncio
import os
import subprocess
import time
from pathlib import Path

from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.core.features.profiles import pins
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.permissions import Caller
from ktw_tui.core.features.profiles.profile import PinChange, Profile
from ktw_tui.core.tools.demo.contents import RUNNING_TOPIC
from ktw_tui.tui.common.places import Place, file_place
from tests.driver import Driver

QUESTION = "why not retry every minute"
SUPERSEDED = "89485c6c"
SENTENCE = "ready to build the circuit breaker: decided, but the criteria are not agreed"
PLACES = {
    "search": Place("search", QUESTION),
    "graph": Place("graph", SUPERSEDED),
    "gate": Place("gate", SENTENCE),
    "profiles": Place("profiles", RUNNING_TOPIC),
    "handoffs": Place("handoffs"),
    "evals": Place("evals"),
}
SOURCES = {
    "first-screen": Place("search"),
    "commit": Place("search", "why not gzip the payloads"),
    "file": file_place("courier/sender.py", 7),
    "timeline": Place("timeline"),
}
_STILL_SECONDS = 0.6


async def still(ui: Driver) -> None:
    """Until nothing is at work, and the screen has stopped changing."""
    seen = None
    while seen != ui.screen:
        await ui.rests()
        seen = ui.screen
        await asyncio.sleep(_STILL_SECONDS)


def _tmux(controller: ProfileController, *arguments: str) -> None:
    subprocess.run(["tmux", "-S", controller.locations.socket(os.getuid()), *arguments], check=True)


def ask_for_a_switch(root: str) -> None:
    """The agent is busy, and another is pinned."""
    controller = ProfileController(root)
    _tmux(controller, "send-keys", "Honour Retry-After", "Enter")
    while controller.status(RUNNING_TOPIC).state != "busy":
        time.sleep(0.05)
    caller = Caller(os.getuid(), has_terminal=True)
    pins.change_pin(
        controller, caller, RUNNING_TOPIC, PinChange(values=Profile(framework="codex-cli"))
    )


def damage(root: str) -> None:
    """Something is wrong in every pane."""
    folder = Path(root)
    topic = folder / "context" / f"{RUNNING_TOPIC}.md"
    conflict = "<<<<<<< HEAD\n**Status:** active\n=======\n**Status:** open\n>>>>>>> theirs"
    topic.write_text(topic.read_text().replace("**Status:** active", conflict, 1))
    topic.write_text(
        topic.read_text().replace("**Superseded by:** cd9e", "**Superseded by:** 0000")
    )
    (folder / "context" / "latin.md").write_bytes(b"# Caf\xe9\n")
    for rules in (folder / "odd" / "gate").glob("prereq*.md"):
        rules.write_text("# No table\n")
    min((folder / ".ktw" / "handoffs").glob("*/*.json")).write_text("{")
    for info in RunStore(root).listing().runs:
        (info.run.folder / "manifest.json").write_text("{")
    for samples in (folder / ".ktw").glob("**/samples.jsonl"):
        samples.write_text("{\n")
    _tmux(ProfileController(root), "kill-server")
