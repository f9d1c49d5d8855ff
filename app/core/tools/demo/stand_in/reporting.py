"""What each stand-in needs to read its flags and report its state."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

IDLE, BUSY, ASKING, UNKNOWN = "idle", "busy", "asking", "unknown"

RULE = "─" * 40


def flag_value(flags: Sequence[str], name: str) -> str | None:
    return flags[flags.index(name) + 1] if name in flags else None


def now() -> str:
    return datetime.now(UTC).isoformat()


def append(path: Path, *events: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(json.dumps(event) + "\n" for event in events))


def run_hook(hooks: Mapping[str, Any], name: str, **fields: object) -> None:
    command = hooks[name][0]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": name, **fields}, default=str)
    subprocess.run(["/bin/sh", "-c", command], input=event.encode(), check=True)
