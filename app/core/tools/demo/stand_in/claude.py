"""The stand-in for Claude Code."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from .reporting import ASKING, BUSY, RULE, append, flag_value, run_hook


class ClaudeStandIn:
    """Reports its state as Claude Code does: through hooks, a status file and a transcript."""

    TERMINAL_FLAG = "--mcp-config"
    PERMISSION = ("Do you want to proceed?", "❯ 1. Yes", "tab to amend · esc to cancel")

    @staticmethod
    def box(draft: str, state: str, tasks: int) -> list[str]:
        footer = "esc to interrupt" * (state == BUSY and not draft) or f"{tasks} shell" * bool(
            tasks
        )
        return [RULE, f"❯ {draft}", RULE, footer]

    def __init__(self, flags: Sequence[str]) -> None:
        self.model, self.effort = flag_value(flags, "--model"), flag_value(flags, "--effort")
        self.resumed = flag_value(flags, "--resume")
        self.id = self.resumed or flag_value(flags, "--session-id")
        brief, settings = (
            flag_value(flags, f) for f in ("--append-system-prompt-file", "--settings")
        )
        self.system = Path(brief).read_bytes().decode() if brief else ""
        self._hooks = json.loads(Path(str(settings)).read_text())["hooks"]
        self._home = Path(os.environ["CLAUDE_CONFIG_DIR"])

    @property
    def _transcript(self) -> Path:
        return self._home / "projects" / "stand-in" / f"{self.id}.jsonl"

    def _hook(self, name: str, **fields: object) -> None:
        session = {"session_id": self.id, "transcript_path": self._transcript}
        run_hook(self._hooks, name, **session, model=self.model, **fields)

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
