"""The stand-in for Gemini CLI."""

import json
import os
import uuid
from collections.abc import Sequence
from pathlib import Path

from .reporting import ASKING, BUSY, RULE, append, flag_value, now, run_hook


class GeminiStandIn:
    """Reports its state as Gemini CLI does: through hooks, the title and a transcript."""

    TERMINAL_FLAG = "--model"
    PERMISSION = ("Allow execution of [Shell]?", "● 1. Allow once", "3. No, suggest changes (esc)")

    @staticmethod
    def box(draft: str, state: str, tasks: int) -> list[str]:
        status = " Shift+Tab to accept edits" + f"  {tasks} Background process" * bool(tasks)
        return [RULE, status, f" > {draft or '  Type your message or @path/to/file'}"]

    def __init__(self, flags: Sequence[str]) -> None:
        self._home = Path(os.environ["GEMINI_CLI_HOME"], ".gemini")
        self.model, self.effort = flag_value(flags, "--model"), None
        self.resumed = flag_value(flags, "--resume")
        self.id = self.resumed or str(uuid.uuid4())
        (extension,) = self._home.glob("extensions/ktw-*")
        self.system = "".join(path.read_bytes().decode() for path in extension.glob("*.md"))
        self._hooks = json.loads((extension / "hooks/hooks.json").read_text())["hooks"]

    @property
    def _transcript(self) -> Path:
        return self._home / f"tmp/stand-in/chats/session-{self.id}.jsonl"

    def _hook(self, name: str) -> None:
        session = {"session_id": self.id, "transcript_path": self._transcript}
        run_hook(self._hooks, name, **session, timestamp=now())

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
            append(self._transcript, {"id": str(uuid.uuid4()), "timestamp": now(), **line})
        if reply:
            self._hook("AfterAgent")
