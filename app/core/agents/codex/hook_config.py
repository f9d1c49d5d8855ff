"""Where Codex looks for hooks, and whether it trusts them."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from ...system import files, git
from ..hook_config import (
    NOT_INSTALLED,
    OWN_PROGRAM,
    HookConfig,
    HookObstacle,
    main_checkout,
    settings_at,
)
from ..json_lines import part_of

_LAUNCH_FLAGS = "/<session-flags>/config.toml"
_DEFAULT_TIMEOUT = 600


class CodexHookConfig(HookConfig):
    """Codex runs a hook only once the user has trusted the folder, and reviewed that hook."""

    name = "codex"
    path = ".codex/hooks.json"
    matchers = {  # noqa: RUF012
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "apply_patch",
        "PostToolUse": "Bash|mcp__ktw__handoff_add",
    }

    def at_launch(self, folder: str, home: str, program: str = OWN_PROGRAM) -> dict[str, object]:
        """Settings for `-c`: ktw's own hooks, trusted, in place of the copies in files."""
        groups = self.groups(program)
        # Codex asks to review even a hook that is off. One that somebody edited is left to that.
        standard = {_hash(event, group, 0) for event, (group,) in self.groups().items()}
        state: dict[str, object] = {
            key: {"enabled": False} | ({"trusted_hash": digest} if digest in standard else {})
            for key, digest in self._found(folder, home)
        }
        for event, (group,) in groups.items():
            state[_key(_LAUNCH_FLAGS, event, 0, 0)] = {"trusted_hash": _hash(event, group, 0)}
        return {f"hooks.{name}": value for name, value in {**groups, "state": state}.items()}

    def obstacle(self, root: str, folder: str, home: str) -> HookObstacle | None:
        top = git.toplevel(folder) or root
        main, found = main_checkout(top), dict(self._found(folder, home))
        in_main = os.path.join(main, files.relative(root, top))
        is_here, is_in_main = (self.is_in(settings_at(one, self.path)) for one in (root, in_main))
        if len(found) < len(self.matchers):
            if is_here and not is_in_main:
                cause = f"in a worktree it reads the main checkout's {self.path}, which lacks them"
                return HookObstacle(cause, f"run `ktw setup` in {main}")
            if is_in_main:
                cause = "it runs none in a worktree without a .codex folder"
                return HookObstacle(cause, "commit .codex/, or run `ktw setup` here")
            return NOT_INSTALLED
        user = _config(home)
        projects = part_of(user, "projects")
        levels = (part_of(projects, one).get("trust_level") for one in (folder, root, top, main))
        if next(filter(None, levels), None) != "trusted":
            cure = "start `codex` here, trust the folder, and accept the hooks"
            return HookObstacle("it does not trust this folder", cure)
        for place in (os.path.join(root, ".codex"), home):
            if (is_on := part_of(_config(place), "features").get("hooks")) is False:
                cause = f"{place}/config.toml turns off features.hooks"
                return HookObstacle(cause, "remove that setting")
            if is_on:
                break
        states = {key: part_of(part_of(part_of(user, "hooks"), "state"), key) for key in found}
        if any(one.get("enabled") is False for one in states.values()):
            return HookObstacle("some are switched off", "switch them on with /hooks in `codex`")
        if any(states[key].get("trusted_hash") != digest for key, digest in found.items()):
            cause = "it skips hooks that you have not reviewed as they are now"
            return HookObstacle(cause, 'start `codex` here, and accept "Hooks need review"')
        return None

    def _found(self, folder: str, home: str) -> Iterator[tuple[str, str]]:
        """The key and hash of each of ktw's hooks that Codex finds from this folder."""
        top = git.toplevel(folder) or folder
        paths = [
            os.path.normpath(os.path.join(main_checkout(top), files.relative(one, top), self.path))
            for one in git.ancestors(folder)
            if files.is_within(one, top) and os.path.isdir(os.path.join(one, ".codex"))
        ]
        for path in (*paths, os.path.join(home, "hooks.json")):
            document = settings_at(path)
            for event, group, hook in self.places(document, edited=True):
                digest = _hash(event, document["hooks"][event][group], hook)
                yield _key(path, event, group, hook), digest


def _key(path: str, event: str, group: int, hook: int) -> str:
    return f"{path}:{_label(event)}:{group}:{hook}"


def _label(event: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", event).lower()


def _hash(event: str, group: Mapping[str, Any], at: int) -> str:
    """As Codex stores it when the user accepts a hook."""
    hook = {"async": False, "timeout": _DEFAULT_TIMEOUT} | group["hooks"][at]
    identity = {**group, "event_name": _label(event), "hooks": [hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _config(folder: str) -> dict[str, Any]:
    try:
        return tomllib.loads(files.read_text(os.path.join(folder, "config.toml"), [os.sep]))
    except (files.Unreadable, ValueError, RecursionError):
        return {}


HOOK_CONFIG = CodexHookConfig()
