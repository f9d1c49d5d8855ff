"""A program that stands in for each agent in a terminal. It has no model.

It takes their flags and reports its state in the same ways, so sessions are started, watched and
switched by the real code. It runs as a script, with the standard library alone.
"""

import json
import os
import subprocess
import sys
import textwrap
import tomllib
import tty
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

IDLE, BUSY, ASKING, UNKNOWN = "idle", "busy", "asking", "unknown"

_RULE = "─" * 40
_WIDTH = 78
_DRAFT_LENGTH = 300
_PASTES_ON, _PASTE_START, _PASTE_END = "\x1b[?2004h", "\x1b[200~", "\x1b[201~"
_SHIFT_ENTER = "\x1b[13;2u"
_NO_MODEL = "this is the demo's stand-in agent, which has no model; try this outside the demo"


def _after(flags: Sequence[str], name: str) -> str | None:
    return flags[flags.index(name) + 1] if name in flags else None


def _now() -> str:
    return datetime.now(UTC).isoformat()


def append(path: Path, *events: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(json.dumps(event) + "\n" for event in events))


class ClaudeStandIn:
    """Reports its state as Claude Code does: through hooks, a status file and a transcript."""

    TERMINAL_FLAG = "--mcp-config"
    PERMISSION = ("Do you want to proceed?", "❯ 1. Yes", "tab to amend · esc to cancel")

    @staticmethod
    def box(draft: str, state: str, tasks: int) -> list[str]:
        footer = "esc to interrupt" * (state == BUSY and not draft) or f"{tasks} shell" * bool(
            tasks
        )
        return [_RULE, f"❯ {draft}", _RULE, footer]

    def __init__(self, flags: Sequence[str]) -> None:
        self.model, self.effort = _after(flags, "--model"), _after(flags, "--effort")
        self.resumed = _after(flags, "--resume")
        self.id = self.resumed or _after(flags, "--session-id")
        brief, settings = (_after(flags, f) for f in ("--append-system-prompt-file", "--settings"))
        self.system = Path(brief).read_bytes().decode() if brief else ""
        self._hooks = json.loads(Path(str(settings)).read_text())["hooks"]
        self._home = Path(os.environ["CLAUDE_CONFIG_DIR"])

    @property
    def _transcript(self) -> Path:
        return self._home / "projects" / "stand-in" / f"{self.id}.jsonl"

    def _hook(self, name: str, **fields: object) -> None:
        event = {"hook_event_name": name, "session_id": self.id, "model": self.model, **fields}
        text = json.dumps(event | {"transcript_path": str(self._transcript)})
        command = self._hooks[name][0]["hooks"][0]["command"]
        subprocess.run(["/bin/sh", "-c", command], input=text.encode(), check=True)

    def begin(self) -> None:
        self._hook("SessionStart")

    def report(self, state: str) -> None:
        status = {BUSY: "busy", ASKING: "waiting"}.get(state, "idle")
        path = self._home / "sessions" / f"{os.getpid()}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps({"pid": os.getpid(), "sessionId": self.id, "status": status}))
        draft.replace(path)

    def answer(self, prompt: str, reply: str, tasks: int = 0) -> None:
        """Without a reply, the model counts as rejected."""
        said = [("user", prompt), *[("assistant", reply)] * bool(reply)]
        lines = ({"type": n, "sessionId": self.id, "message": {"content": t}} for n, t in said)
        append(self._transcript, *lines)
        if reply:
            self._hook("Stop", background_tasks=[{"id": "1"}] * tasks)
        else:
            message = f"There is an issue with the model {self.model}"
            self._hook("StopFailure", error="model_not_found", last_assistant_message=message)


class CodexStandIn:
    """Reports its state as Codex does: through the terminal's title and a transcript."""

    TERMINAL_FLAG = "--no-daemon"
    PERMISSION = (
        "Would you like to run the following command?",
        "› 1. Yes, proceed (y)",
        "Press enter to confirm or esc to cancel",
    )

    @staticmethod
    def box(draft: str, state: str, tasks: int) -> list[str]:
        above = ["• Working (2s • esc to interrupt)"] * (state == BUSY)
        above += [f"{tasks} background terminal running"] * bool(tasks)
        return [*above, _RULE, f"› {draft}", _RULE]

    def __init__(self, flags: Sequence[str]) -> None:
        given = [flags[at + 1] for at, flag in enumerate(flags) if flag == "-c"]
        settings = dict(setting.split("=", 1) for setting in given)
        self.model, self.effort = _after(flags, "-m"), settings["model_reasoning_effort"]
        self.resumed = _after(flags, "resume")
        self.id = self.resumed or str(uuid.uuid4())
        self.system: str = tomllib.loads("a=" + settings.get("developer_instructions", '""'))["a"]

    def begin(self) -> None:
        pass

    def report(self, state: str) -> None:
        word = "Working" if state in (BUSY, ASKING) else "Ready"
        print(f"\x1b]2;{word} | {self.id[:24]}\x07", end="")

    def answer(self, prompt: str, reply: str, tasks: int = 0) -> None:
        said = [("UserMessage", prompt), *[("AgentMessage", reply)] * bool(reply)]
        error = None if reply else {"message": f"The model {self.model} does not exist"}
        payloads = [
            {"type": "task_started"},
            *({"type": "item_completed", "item": {"type": n, "text": t}} for n, t in said),
            {"type": "task_complete", "error": error},
        ]
        path = Path(os.environ["CODEX_HOME"], f"sessions/2026/01/01/rollout-0-{self.id}.jsonl")
        line = {"timestamp": _now(), "type": "event_msg"}
        append(path, *(line | {"payload": payload} for payload in payloads))


class GeminiStandIn:
    """Reports its state as Gemini CLI does: through hooks, the title and a transcript."""

    TERMINAL_FLAG = "--model"
    PERMISSION = ("Allow execution of [Shell]?", "● 1. Allow once", "3. No, suggest changes (esc)")

    @staticmethod
    def box(draft: str, state: str, tasks: int) -> list[str]:
        status = " Shift+Tab to accept edits" + f"  {tasks} Background process" * bool(tasks)
        return [_RULE, status, f" > {draft or '  Type your message or @path/to/file'}"]

    def __init__(self, flags: Sequence[str]) -> None:
        self._home = Path(os.environ["GEMINI_CLI_HOME"], ".gemini")
        self.model, self.effort = _after(flags, "--model"), None
        self.resumed = _after(flags, "--resume")
        self.id = self.resumed or str(uuid.uuid4())
        (extension,) = self._home.glob("extensions/ktw-*")
        self.system = "".join(path.read_bytes().decode() for path in extension.glob("*.md"))
        self._hooks = json.loads((extension / "hooks/hooks.json").read_text())["hooks"]

    @property
    def _transcript(self) -> Path:
        return self._home / f"tmp/stand-in/chats/session-{self.id}.jsonl"

    def _hook(self, name: str) -> None:
        event = {"hook_event_name": name, "session_id": self.id, "timestamp": _now()}
        text = json.dumps(event | {"transcript_path": str(self._transcript)})
        command = self._hooks[name][0]["hooks"][0]["command"]
        subprocess.run(["/bin/sh", "-c", command], input=text.encode(), check=True)

    def begin(self) -> None:
        header = {"sessionId": self.id, "projectHash": "stand-in"}
        append(self._transcript, {"$set": header} if self.id == self.resumed else header)
        self._hook("SessionStart")

    def report(self, state: str) -> None:
        title = {BUSY: "✦  Working…", ASKING: "✋  Action Required"}.get(state, "◇  Ready")
        print(f"\x1b]2;{title}\x07", end="")

    def answer(self, prompt: str, reply: str, tasks: int = 0) -> None:
        self._hook("BeforeAgent")
        error = f"[API Error: models/{self.model} is not found]"
        answer = {"type": "gemini" if reply else "error", "content": reply or error}
        for line in ({"type": "user", "content": prompt}, answer | {"model": self.model}):
            append(self._transcript, {"id": str(uuid.uuid4()), "timestamp": _now(), **line})
        if reply:
            self._hook("AfterAgent")


STAND_INS: dict[str, type[ClaudeStandIn | CodexStandIn | GeminiStandIn]] = {
    "claude": ClaudeStandIn,
    "codex": CodexStandIn,
    "gemini": GeminiStandIn,
}


def ruled_out(brief: str) -> list[str]:
    section = brief.partition("\n## Ruled out")[2].partition("\n\n")[0]
    return [line for line in section.split("\n") if line.startswith("- ")]


class Terminal:
    """The stand-in's screen and keys. A prompt makes it busy, until Esc, or ask permission."""

    tasks = 0

    def __init__(self, kind: str, flags: Sequence[str]) -> None:
        self.agent = STAND_INS[kind](flags)
        named = (one.partition("=")[2] for one in flags if one.startswith("--prompt-interactive="))
        self._first_prompt = _after(flags, "--") or next(named, None)
        self.state, self.draft, self.history = IDLE, "", list[str]()

    def lines(self) -> list[str]:
        dead_ends = ruled_out(self.agent.system)
        told = ["Its brief says that these were ruled out:"] * bool(dead_ends) + dead_ends
        hint = "Any prompt makes it busy, until Esc; 'ask' makes it ask for permission."
        text = [*told, *self.history[-2:], "It only pretends to work." if self.is_busy else hint]
        return [
            f"\x1b[1mStand-in agent on {self.agent.model}: no model, no cost\x1b[0m",
            *(textwrap.shorten(line, _WIDTH, placeholder="…") for line in text),
            *self.box(),
        ]

    @property
    def is_busy(self) -> bool:
        return self.state == BUSY

    def box(self) -> list[str]:
        if self.state == ASKING:
            return list(self.agent.PERMISSION)
        return self.agent.box(
            self.draft[-_DRAFT_LENGTH:].replace("\n", "\r\n  "), self.state, self.tasks
        )

    def submit(self, prompt: str) -> None:
        if prompt.strip():
            self.history.append(f"> {prompt.strip()}")
            self.agent.answer(prompt, "A stand-in only pretends to work.")
            self.state = ASKING if prompt.strip() == "ask" else BUSY

    def interrupt(self) -> None:
        self.state, self.draft = IDLE, ""

    def run(self) -> None:
        tty.setraw(0)
        print(_PASTES_ON, end="")
        self.agent.begin()
        if self._first_prompt:
            self.submit(self._first_prompt)
        while True:
            self.agent.report(self.state)
            print("\x1b[H\x1b[2J" + "\r\n".join(self.lines()), end="", flush=True)
            if not (keys := _read_keys()):
                return
            if keys.startswith(_PASTE_START):
                pasted, _, keys = keys.removeprefix(_PASTE_START).partition(_PASTE_END)
                self.draft += pasted
            keys = keys.replace(_SHIFT_ENTER, "\n")
            # Arrow keys and the like.
            for key in "" if keys.startswith(("\x1b[", "\x1bO")) else keys:
                self._press(key)

    def _press(self, key: str) -> None:
        if key == "\r" and self.state == ASKING:
            self.state = BUSY
        elif key == "\r":
            prompt, self.draft = self.draft, ""
            self.submit(prompt)
        elif key in "\x1b\x03":
            self.interrupt()
        elif key in "\x7f\b":
            self.draft = self.draft[:-1]
        elif key.isprintable() or key == "\n":
            self.draft += key


def _read_keys() -> str:
    """A paste is read to its end."""
    keys = b""
    while more := os.read(0, 4096):
        keys += more
        if not keys.startswith(_PASTE_START.encode()) or _PASTE_END.encode() in keys:
            break
    return keys.decode(errors="replace")


if __name__ == "__main__":
    _, kind, *flags = sys.argv
    if kind not in STAND_INS or STAND_INS[kind].TERMINAL_FLAG not in flags:
        sys.exit(_NO_MODEL)
    Terminal(kind, flags).run()
