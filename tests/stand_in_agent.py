"""The demo's stand-in agent, with a log and with failures to order.

Usage: stand_in_agent.py claude|codex|gemini FOLDER FLAGS...

It logs each launch to FOLDER. The model's name picks a failure: `bad-flag`, `no-quota`,
`dies-late` or `bogus`. A prompt picks a state, until Esc: `hang`, `ask`, `garble`, `background`.
`clear` starts another conversation, `exit` ends it, and `run COMMAND` runs one as an agent would.
"""

import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

# It runs without site-packages, to start quickly.
sys.path.append(str(Path(__file__).parent.parent / "app/core/tools/demo"))
from stand_in.reporting import ASKING, BUSY, IDLE, UNKNOWN, append
from stand_in.terminal import Terminal

_FAILURES = {
    "bad-flag": (0, "error: unknown option '--effort'"),
    "no-quota": (0, "error: usage limit reached"),
    "dies-late": (1, "No conversation found with that session ID"),
}
_STATES = {"hang": BUSY, "ask": ASKING, "garble": UNKNOWN}


class Scripted(Terminal):
    def lines(self):
        box = [] if self.state == UNKNOWN else self.box()
        title = f"Stand-in agent on {self.agent.model}"
        return [title, *"\n".join(self.history[-10:]).split("\n"), *box]

    def submit(self, prompt):
        prompt = prompt.rstrip()
        self.state, self.tasks = _STATES.get(prompt, IDLE), int(prompt == "background")
        self.history += [f"> {prompt}", self._reply(prompt)]

    def interrupt(self):
        super().interrupt()
        self.tasks = 0

    def _reply(self, prompt):
        agent = self.agent
        if prompt == "exit":
            sys.exit(0)
        if prompt == "clear":
            agent.id = str(uuid.uuid4())
            agent.begin()
        if prompt in ("clear", *_STATES):
            return ""
        reply = "" if agent.model.startswith("bogus") else f"Done: {prompt}"
        if prompt.startswith("run "):
            done = subprocess.run(prompt[4:], shell=True, capture_output=True, text=True)
            reply = f"Status {done.returncode}: {' '.join((done.stdout + done.stderr).split())}"
        agent.answer(prompt, reply, self.tasks)
        return reply or "The model was rejected."


def main(kind, folder, *flags):
    terminal = Scripted(kind, flags)
    agent = terminal.agent
    launch = {name: getattr(agent, name) for name in ("model", "effort", "resumed", "id", "system")}
    about = {"agent": kind, "pid": os.getpid(), "cwd": os.getcwd(), "flags": flags}
    append(Path(folder, "launches.jsonl"), launch | about)
    if agent.model in _FAILURES:
        seconds, message = _FAILURES[agent.model]
        print(message, flush=True)
        time.sleep(seconds)
        sys.exit(1)
    terminal.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
