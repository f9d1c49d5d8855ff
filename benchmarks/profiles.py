"""What watching idle sessions costs: ktw, the tmux clients that it runs, and the tmux server."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from ktw_tui.core.agents.table import AGENT_IDS
from ktw_tui.core.features.profiles import controls, pins
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.permissions import Caller
from ktw_tui.core.features.profiles.profile import PinChange, Profile

from .data import commit_all
from .load import processor_share
from .terminal import workbench

TOPICS = 50

_BIN = Path(sys.executable).parent
_STAND_IN = Path(__file__).parent.parent / "tests/stand_in_agent.py"


def idle_cost(family: Path) -> Iterator[tuple[str, float, float]]:
    """Each way of running the orchestrator, and its share of a core with and without sessions."""
    with _stand_ins(commit_all(family)) as (controller, tmux):
        caller = Caller(os.getuid(), has_terminal=True)
        controls.set_mode(controller, caller, "live")
        measures = {"`ktw profile watch`": _watch, "the TUI, showing a session": _workbench}
        without = {label: measure(family, []) for label, measure in measures.items()}
        for number in range(TOPICS):
            change = PinChange(values=Profile(framework=AGENT_IDS[number % 2]))
            pins.change_pin(controller, caller, name := f"topic-{number}", change)
            controls.start(controller, caller, name)
            launch = controller.store.topic(name).session.launch
            subprocess.run([*tmux, "send-keys", "-t", f"={launch}:", "hello", "Enter"], check=True)
        server = int(subprocess.check_output([*tmux, "display", "-p", "#{pid}"]))
        for label, measure in measures.items():
            share = measure(family, [server])
            if [status.state for status in controller.overview().statuses] != ["idle"] * TOPICS:
                raise RuntimeError("the sessions were not all idle")
            yield label, share, without[label]


@contextlib.contextmanager
def _stand_ins(family: Path) -> Iterator[tuple[ProfileController, list[str]]]:
    folders = ("XDG_CONFIG_HOME", "KTW_RUNTIME_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as home,
        mock.patch.dict(os.environ, dict.fromkeys(folders, home)),
    ):
        commands = [
            f"commands.{name} = {json.dumps([sys.executable, str(_STAND_IN), kind, home])}"
            for name, kind in zip(AGENT_IDS, ("claude", "codex"), strict=False)
        ]
        Path(home, "ktw").mkdir()
        Path(home, "ktw/config.toml").write_text(
            "\n".join(["[profiles]", "launch_check = 0", *commands])
        )
        controller = ProfileController(str(family))
        # A brief would index each worktree, and starting is not what is measured.
        controller.opening_brief = lambda *_, **__: ("", "")
        os.makedirs(controller.locations.folder)
        tmux = ["tmux", "-S", controller.locations.socket(os.getuid())]
        try:
            yield controller, tmux
        finally:
            subprocess.run([*tmux, "kill-server"], capture_output=True)


def _watch(family: Path, others: list[int]) -> float:
    command = [_BIN / "ktw", "-C", family, "profile", "watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as watcher:
        try:
            return processor_share([watcher.pid, *others], time.sleep)
        finally:
            watcher.terminate()


def _workbench(family: Path, others: list[int]) -> float:
    terminal = workbench(family)
    terminal.seconds_until("no lint findings")
    terminal.send("\x1b")
    terminal.drain(0.3)
    terminal.send("4")
    terminal.seconds_until("Done: hello" if others else "0 agents running")
    share = processor_share([terminal.pid, *others], terminal.drain)
    terminal.quit()
    return share
