"""The home folder that one run of Gemini CLI is given.

It has no flag for settings, and reads a system-wide file only if root owns it. So a run gets a
home of its own, with its own settings and with links to the user's files.
"""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..json_lines import part_of
from ..runs import user_settings
from .comments import without_comments

VARIABLE = "GEMINI_CLI_HOME"
FOLDER = ".gemini"
SETTINGS = f"{FOLDER}/settings.json"
LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json")
TRUST_VARIABLE = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"

_ORIGIN = "ktw-users-home"
_BUDGETS = {"low": 1_024, "medium": 8_192, "high": 24_576}


def users_home(environment: Mapping[str, str]) -> str:
    """The folder that holds `.gemini`, also for a ktw that a session has started."""
    home = environment.get(VARIABLE) or os.path.expanduser("~")
    try:
        return os.fsdecode(Path(home, _ORIGIN).read_bytes())
    except OSError:
        return os.path.abspath(home)


def settings_of(home: Path) -> dict[str, Any]:
    return user_settings(
        home / SETTINGS, lambda text: json.loads(without_comments(text).strip() or "{}")
    )


def trust_file(home: Path) -> str:
    return os.environ.get(TRUST_VARIABLE) or str(home / FOLDER / "trustedFolders.json")


def make_home(own: Path, users: Path, linked: Iterable[str]) -> dict[str, str]:
    """Returns the variable that selects it. A link may lead to a file that is yet to be written."""
    (own / FOLDER).mkdir(parents=True, exist_ok=True)
    (own / _ORIGIN).write_bytes(os.fsencode(users))
    for name in linked:
        (own / name).parent.mkdir(exist_ok=True)
        (own / name).symlink_to(users / name)
    return {VARIABLE: str(own)}


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="ascii")


def merged(base: Mapping[str, Any], added: Mapping[str, Any]) -> dict[str, Any]:
    """Objects are merged and lists are joined."""
    result = dict(base)
    for key, value in added.items():
        if isinstance(value, dict):
            value = merged(part_of(base, key), value)
        elif isinstance(value, list) and isinstance(base.get(key), list):
            value = [*base[key], *value]
        result[key] = value
    return result


def thinking_settings(model: str, effort: str) -> dict[str, Any]:
    """By family too, as it may send another name than the one that it was given."""
    if not effort:
        return {}
    level, budget = {"thinkingLevel": effort.upper()}, {"thinkingBudget": _BUDGETS[effort]}
    configs = {"chat-base-3": level, "chat-base-2.5": budget}
    if model.startswith("gemini-"):
        configs[model] = budget if model.startswith("gemini-2") else level
    overrides = [
        {
            "match": {"model": name},
            "modelConfig": {"generateContentConfig": {"thinkingConfig": one}},
        }
        for name, one in configs.items()
    ]
    return {"modelConfigs": {"customOverrides": overrides}}
