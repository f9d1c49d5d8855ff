"""Sessions of the stand-in agent, on a real tmux server."""

import json
import os
import subprocess
import sys
import termios
import time
from contextlib import closing, contextmanager
from pathlib import Path

from ktw_tui.core.agents import instructions
from ktw_tui.core.features.profiles import controls, pins
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.orchestrator import Orchestrator
from ktw_tui.core.features.profiles.permissions import Caller
from ktw_tui.core.features.profiles.profile import PinChange, Profile

OPERATOR = Caller(os.getuid(), has_terminal=True)
STAND_IN = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stand_in_agent.py"))]

_PATIENCE_SECONDS = 30


def eventually(look, describe=lambda: ""):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.03)
    return found


def user_config(text):
    path = Path(os.environ["XDG_CONFIG_HOME"], "ktw/config.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def pin(controller, topic, *, confirmed=False, **values):
    change = PinChange(values=Profile(**values))
    return pins.change_pin(controller, OPERATOR, topic, change, confirmed=confirmed)


class FakeHost:
    """Stands for `SessionHost`, on a machine that lacks nothing."""

    def missing_tmux(self):
        return ""

    def missing_agent(self, *_):
        return ""

    def transcript_size(self, conversation):
        return conversation and 1


class Sessions:
    """What an operator does and sees, whichever agent it is."""

    def __init__(self, project):
        self.project, self.controller = project, ProfileController(str(project.path))

    def tmux(self, *arguments):
        command = ["tmux", "-S", self.controller.locations.socket(os.getuid()), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout

    @property
    def names(self):
        return self.tmux("list-sessions", "-F", "#S").split()

    def topic(self, name="orders"):
        return self.controller.store.topic(name)

    def status(self, name="orders"):
        return self.controller.status(name)

    def screen(self, name="orders"):
        return self.tmux("capture-pane", "-pJ", "-t", f"={self.topic(name).session.launch}:")

    def pin(self, name="orders", **values):
        return pin(self.controller, name, **values)

    def mode(self, mode):
        controls.set_mode(self.controller, OPERATOR, mode)

    def start(self, name="orders", **values):
        self.pin(name, **values)
        controls.start(self.controller, OPERATOR, name)
        self.reaches("idle", name)

    def press(self, *keys, name="orders"):
        self.tmux("send-keys", "-t", f"={self.topic(name).session.launch}:", *keys)

    @contextmanager
    def attached(self, name="orders"):
        """Yields the other end of the terminal of a tmux client."""
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (30, 80))
        command = controls.attach_command(self.controller, OPERATOR, name)
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen(command, **ends, env=os.environ | {"TERM": "xterm"}) as client:
            try:
                eventually(lambda: self.tmux("list-clients"))
                yield ours
            finally:
                client.kill()
                for end in (ours, theirs):
                    os.close(end)

    def reaches(self, state, name="orders"):
        eventually(
            lambda: self.status(name).state == state,
            lambda: f"{self.status(name)}\n{self.topic(name).session and self.screen(name)}",
        )

    def shows(self, text, name="orders"):
        eventually(lambda: text in self.screen(name), lambda: self.screen(name))

    def orchestrate(self, until=None):
        """Three rounds, or as many as it takes."""
        lock = self.controller.locations.orchestrator_lock()
        with closing(Orchestrator(self.controller, lock, lambda work: work())) as orchestrator:
            if until:
                eventually(lambda: orchestrator.tick() and until(), lambda: str(self.audit()))
            for _ in range(0 if until else 3):
                assert orchestrator.tick().faults == []
        self.controller.handoffs.cancelled.clear()

    def audit(self, name=None):
        with self.controller.store.reading() as stored:
            return [(e.action + " refused" * e.refused, e.detail) for e in stored.audit(name)]


class StandIns(Sessions):
    def __init__(self, project, folder):
        super().__init__(project)
        self.folder = folder
        self.environment = {
            "CLAUDE_CONFIG_DIR": str(folder / "claude"),
            "CODEX_HOME": str(folder / "codex"),
        }
        self.configure()

    def configure(self, more="", *, debounce=0, launch_check=0, start_in="here", **commands):
        claude, codex = (
            json.dumps(commands.get(kind, [*STAND_IN, kind, str(self.folder)]))
            for kind in ("claude", "codex")
        )
        user_config(
            f"[profiles]\ndebounce = {debounce}\ndebounce_across_frameworks = {debounce}\n"
            f"launch_check = {launch_check}\nstart_in = '{start_in}'\n"
            f"commands = {{ claude-code = {claude}, codex-cli = {codex} }}\n{more}"
        )

    @property
    def launches(self):
        path = self.folder / "launches.jsonl"
        lines = path.read_text().splitlines() if path.exists() else []
        return [
            one | {"brief": one["system"].removeprefix(instructions.TEXT).lstrip("\n")}
            for one in map(json.loads, lines)
        ]

    @property
    def models(self):
        return [launch["model"] for launch in self.launches]

    def say(self, prompt, name="orders"):
        self.press("-l", prompt + "\r", name=name)
        if prompt != "exit":
            self.shows(f"> {prompt}", name)

    def spend(self, tokens, name="orders", *, at=None, model="claude-x", cost=None):
        """Adds a response to the transcript, as Claude Code writes one. A tenth is output."""
        usage = {"input_tokens": tokens - tokens // 10, "output_tokens": tokens // 10}
        message = {"id": os.urandom(8).hex(), "model": model, "usage": usage, "content": []}
        events = [{"type": "assistant", "timestamp": at, "message": message}]
        events += [{"type": "cost-state", "totalCostUSD": cost}] * (cost is not None)
        path = Path(eventually(lambda: self.status(name).seen.report.conversation.transcript))
        with path.open("a") as file:
            file.writelines(json.dumps(one) + "\n" for one in events)
        return path
