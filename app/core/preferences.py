"""Choices made in the TUI that are remembered between runs."""

import json

import platformdirs

from .repo import files


def _path() -> str:
    return str(platformdirs.user_state_path("ktw") / "tui.json")


def load_preferences() -> dict[str, object]:
    """Empty if there are none, or the file is damaged: they are all quickly chosen again."""
    try:
        with open(_path(), encoding="utf-8-sig") as file:
            stored = json.load(file)
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}


def save_preference(name: str, value: object) -> None:
    files.replace(_path(), json.dumps(load_preferences() | {name: value}, indent=2) + "\n")
