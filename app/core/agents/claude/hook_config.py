"""Where Claude Code looks for hooks, and what keeps it from running them."""

import os
import shutil
from typing import Any

from ...system import git
from ..hook_config import (
    NOT_INSTALLED,
    OWN_PROGRAM,
    HookConfig,
    HookObstacle,
    main_checkout,
    settings_at,
)
from ..json_lines import part_of

_LOCAL = ".claude/settings.local.json"


class ClaudeHookConfig(HookConfig):
    """The project's settings, which are read only in the folder where Claude Code starts."""

    name = "claude"
    path = ".claude/settings.json"
    matchers = {  # noqa: RUF012
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Edit|MultiEdit|Write",
        "PostToolUse": "Read|Bash|mcp__ktw__handoff_add",
    }

    def at_launch(self, folder: str, home: str) -> dict[str, list[dict[str, Any]]]:
        """The hooks to pass to a session: none if it has them from its settings."""
        has_them = any(map(self.is_in, self._settings(folder, home).values()))
        return {} if has_them and shutil.which("ktw") else self.groups(OWN_PROGRAM)

    def obstacle(self, root: str, folder: str, home: str) -> HookObstacle | None:
        settings = self._settings(folder, home)
        if not any(map(self.is_in, settings.values())):
            if not self.is_in(settings_at(root, self.path)):
                return NOT_INSTALLED
            cause = f"it does not read {self.path} when it starts in this subfolder"
            return HookObstacle(cause, f"start it in {root}")
        deciding = next((path for path, one in settings.items() if "disableAllHooks" in one), "")
        if deciding and settings[deciding]["disableAllHooks"]:
            return HookObstacle(f"{deciding} sets disableAllHooks", "remove that setting")
        if not _is_trusted(folder, home):
            cause = "until you trust this folder, only `claude -p` runs them"
            return HookObstacle(cause, "start `claude` here, and trust the folder")
        return None

    def _settings(self, folder: str, home: str) -> dict[str, dict[str, Any]]:
        """By path, the strongest first."""
        top = git.toplevel(folder) or folder
        paths = [os.path.join(one, _LOCAL) for one in (folder, top, main_checkout(top))]
        paths += [os.path.join(folder, self.path), os.path.join(home, "settings.json")]
        return {path: settings_at(path) for path in paths}


def _is_trusted(folder: str, home: str) -> bool:
    """Its state lies beside its home, unless the home was moved."""
    state = settings_at(home, ".claude.json") or settings_at(f"{home}.json")
    places = [*git.ancestors(folder), main_checkout(git.toplevel(folder) or folder)]
    projects = part_of(state, "projects")
    return any(part_of(projects, one).get("hasTrustDialogAccepted") for one in places)


HOOK_CONFIG = ClaudeHookConfig()
