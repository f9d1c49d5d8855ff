"""What the workbench remembers between runs: for the user, or for one project."""

import json

import platformdirs

from ..system import atomic
from .private import name_for


def _path(root: str) -> str:
    name = f"places/{name_for(root)}.json" if root else "tui.json"
    return str(platformdirs.user_state_path("ktw") / name)


def load_preferences(root: str = "") -> dict[str, object]:
    """Empty if there are none, or the file is damaged: they are all quickly chosen again."""
    try:
        with open(_path(root), encoding="utf-8-sig") as file:
            stored = json.load(file)
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}


def save_preference(name: str, value: object, root: str = "") -> None:
    atomic.write(_path(root), json.dumps(load_preferences(root) | {name: value}, indent=2) + "\n")
