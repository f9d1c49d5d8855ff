"""The stand-in for Codex."""

import os
import tomllib
import uuid
from collections.abc import Sequence
from pathlib import Path

from .reporting import ASKING, BUSY, RULE, append, flag_value, now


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
        return [*above, RULE, f"› {draft}", RULE]

    def __init__(self, flags: Sequence[str]) -> None:
        given = [flags[at + 1] for at, flag in enumerate(flags) if flag == "-c"]
        settings = dict(setting.split("=", 1) for setting in given)
        self.model, self.effort = flag_value(flags, "-m"), settings["model_reasoning_effort"]
        self.resumed = flag_value(flags, "resume")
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
        line = {"timestamp": now(), "type": "event_msg"}
        append(path, *(line | {"payload": payload} for payload in payloads))
