"""Stands in for `claude` or `codex` in a terminal, with the same flags and signs of its state.

Usage: stand_in_agent.py claude|codex FOLDER FLAGS...

It logs each launch to FOLDER. The model's name picks a failure: `bad-flag`, `no-quota`,
`dies-late` or `bogus`. A prompt picks a state, until Esc: `hang`, `ask`, `garble`, `background`.
`clear` starts another conversation, `exit` ends it, and `run COMMAND` runs one as an agent would.
"""

import json
import os
import subprocess
import sys
import time
import tomllib
import tty
import uuid
from pathlib import Path

_RULE = "─" * 40
_FAILURES = {
    "bad-flag": (0, "error: unknown option '--effort'"),
    "no-quota": (0, "error: usage limit reached"),
    "dies-late": (1, "No conversation found with that session ID"),
}


def _after(flags, name):
    return flags[flags.index(name) + 1] if name in flags else None


def _append(path, *events):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(json.dumps(event) + "\n" for event in events))


class Claude:
    GLYPH = "❯"

    def __init__(self, flags):
        self.model, self.effort = _after(flags, "--model"), _after(flags, "--effort")
        self.resumed = _after(flags, "--resume")
        self.id = self.resumed or _after(flags, "--session-id")
        brief = _after(flags, "--append-system-prompt-file")
        self.system = Path(brief).read_bytes().decode() if brief else ""
        self._hooks = json.loads(Path(_after(flags, "--settings")).read_text())["hooks"]
        self._home = Path(os.environ["CLAUDE_CONFIG_DIR"])

    @property
    def _transcript(self):
        return self._home / "projects" / f"{self.id}.jsonl"

    def _hook(self, name, **fields):
        event = {"hook_event_name": name, "session_id": self.id, "model": self.model, **fields}
        text = json.dumps(event | {"transcript_path": str(self._transcript)})
        command = self._hooks[name][0]["hooks"][0]["command"]
        subprocess.run(["/bin/sh", "-c", command], input=text.encode(), check=True)

    def begin(self):
        self._hook("SessionStart")

    def tell(self, state):
        status = {"hang": "busy", "ask": "waiting", "garble": "pondering"}.get(state, "idle")
        path = self._home / "sessions" / f"{os.getpid()}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps({"pid": os.getpid(), "sessionId": self.id, "status": status}))
        draft.replace(path)

    def answer(self, prompt, reply):
        said = [("user", prompt), *[("assistant", reply)] * bool(reply)]
        lines = ({"type": n, "sessionId": self.id, "message": {"content": t}} for n, t in said)
        _append(self._transcript, *lines)
        if reply:
            self._hook("Stop", background_tasks=[{"id": "1"}] * (prompt == "background"))
        else:
            message = f"There is an issue with the model {self.model}"
            self._hook("StopFailure", error="model_not_found", last_assistant_message=message)


class Codex:
    GLYPH = "›"

    def __init__(self, flags):
        settings = [flags[at + 1] for at, flag in enumerate(flags) if flag == "-c"]
        settings = dict(setting.split("=", 1) for setting in settings)
        self.model, self.effort = _after(flags, "-m"), settings["model_reasoning_effort"]
        self.resumed = _after(flags, "resume")
        self.id = self.resumed or str(uuid.uuid4())
        self.system = tomllib.loads("a=" + settings.get("developer_instructions", '""'))["a"]

    def begin(self):
        pass

    def tell(self, state):
        word = {"hang": "Working", "ask": "Action Required", "garble": "?"}.get(state, "Ready")
        print(f"\x1b]2;{word} | {self.id[:24]}\x07", end="")

    def answer(self, prompt, reply):
        said = [("UserMessage", prompt), *[("AgentMessage", reply)] * bool(reply)]
        error = None if reply else {"message": f"The model {self.model} does not exist"}
        payloads = [
            {"type": "task_started"},
            *({"type": "item_completed", "item": {"type": n, "text": t}} for n, t in said),
            {"type": "task_complete", "error": error},
        ]
        path = Path(os.environ["CODEX_HOME"], f"sessions/2026/01/01/rollout-0-{self.id}.jsonl")
        _append(path, *({"type": "event_msg", "payload": payload} for payload in payloads))


def _draw(agent, history, state, draft):
    agent.tell(state)
    footer = {"hang": "esc to interrupt", "background": "1 background task"}.get(state, "")
    box = [_RULE, f"{agent.GLYPH} {draft}", _RULE, footer]
    dialogs = {"ask": ["Do you want to proceed?"], "garble": ["~~ ?? ~~"]}
    lines = [f"Stand-in agent on {agent.model}", *history[-10:], *dialogs.get(state, box)]
    print("\x1b[H\x1b[2J" + "\r\n".join(lines), end="", flush=True)


def _submit(agent, prompt):
    if prompt == "exit":
        sys.exit(0)
    if prompt == "clear":
        agent.id = str(uuid.uuid4())
        agent.begin()
    if prompt in ("clear", "hang", "ask", "garble"):
        return ""
    reply = "" if agent.model.startswith("bogus") else f"Done: {prompt}"
    if prompt.startswith("run "):
        done = subprocess.run(prompt[4:], shell=True, capture_output=True, text=True)
        reply = f"Status {done.returncode}: {' '.join((done.stdout + done.stderr).split())}"
    agent.answer(prompt, reply)
    return reply or "The model was rejected."


def main(kind, folder, *flags):
    agent = {"claude": Claude, "codex": Codex}[kind](flags)
    launch = {name: getattr(agent, name) for name in ("model", "effort", "resumed", "id", "system")}
    about = {"agent": kind, "pid": os.getpid(), "cwd": os.getcwd(), "flags": flags}
    _append(Path(folder, "launches.jsonl"), launch | about)
    if agent.model in _FAILURES:
        seconds, message = _FAILURES[agent.model]
        print(message, flush=True)
        time.sleep(seconds)
        sys.exit(1)
    tty.setraw(0)
    agent.begin()
    history, state, draft = [], "", ""
    while True:
        _draw(agent, history, state, draft)
        if not (keys := os.read(0, 4096).decode()):
            return
        for key in keys:
            if key == "\r":
                history += [f"> {draft}", _submit(agent, draft)]
                state, draft = draft, ""
            elif key == "\x1b":
                state = draft = ""
            else:
                draft += key


if __name__ == "__main__":
    main(*sys.argv[1:])
