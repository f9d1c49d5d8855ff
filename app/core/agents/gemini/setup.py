"""Which instruction files Gemini CLI reads, and ktw's entries in its project settings."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from ...project import project_file
from ...system import files
from .. import blocks
from ..hook_config import NOT_INSTALLED, OWN_PROGRAM, HookConfig, HookObstacle
from ..instructions import SHARED, InstructionFiles
from ..json_lines import json_object, part_of
from ..mcp_config import JsonMcpConfig
from . import home
from .comments import edited, without_comments

_OWN = "GEMINI.md"
_IMPORT = re.compile(rf"(?<!\S)@(?:\./)?{re.escape(SHARED)}(?!\S)")
_CODE_SPAN = re.compile(r"`[^`]*`")


def settings_at(*parts: str) -> dict[str, Any]:
    """Empty if Gemini CLI could not read it either."""
    try:
        return json_object(without_comments(files.read_text(os.path.join(*parts), [os.sep]))) or {}
    except files.Unreadable:
        return {}


class GeminiInstructions(InstructionFiles):
    """GEMINI.md. It reads AGENTS.md only if that file imports it, or the settings name it."""

    own = (_OWN,)

    def file_for(self, root: str) -> str:
        return SHARED if _reads_shared(root) else _OWN

    def files_read(self, root: str) -> list[str]:
        return [_OWN, *[SHARED] * _reads_shared(root)]


def _reads_shared(root: str) -> bool:
    names = part_of(settings_at(root, home.SETTINGS), "context").get("fileName")
    if SHARED in (names if isinstance(names, list) else [names]):
        return True
    if project_file.real_path(root, _OWN) == project_file.real_path(root, SHARED):
        return True
    lines = blocks.unfenced_lines(project_file.read(root, _OWN).text or "")
    return any(_IMPORT.search(_CODE_SPAN.sub("", line[0])) for line in lines)


class GeminiMcpConfig(JsonMcpConfig):
    """The project's settings, with the user's comments kept."""

    def has_other_entry(self, text: str) -> bool:
        return super().has_other_entry(without_comments(text))

    def added(self, text: str | None) -> str:
        return edited(text or "", super().added) or ""

    def removed(self, text: str) -> str | None:
        return edited(text, super().removed)


class GeminiHookConfig(HookConfig):
    """The same file. It is read only in the folder where Gemini CLI starts, if that is trusted."""

    name, path = "gemini", home.SETTINGS
    matchers = MappingProxyType(
        {
            "SessionStart": "",
            "BeforeAgent": "",
            "BeforeTool": "^(replace|write_file)$",
            "AfterTool": "^(read_file|read_many_files|run_shell_command)$",
        }
    )
    timeout = 5_000

    def added(self, text: str | None) -> str:
        return edited(text or "", super().added) or ""

    def removed(self, text: str) -> str | None:
        return edited(text, super().removed)

    def at_launch(self, folder: str, home: str) -> dict[str, list[dict[str, Any]]]:
        """The hooks to pass to a session: none if it has them from its settings."""
        has_them = any(self.is_in(settings_at(one, self.path)) for one in (folder, home))
        return {} if has_them and shutil.which("ktw") else self.groups(OWN_PROGRAM)

    def obstacle(self, root: str, folder: str, home: str) -> HookObstacle | None:
        projects, users = settings_at(root, self.path), settings_at(home, self.path)
        if not self.is_in(projects):
            return NOT_INSTALLED
        if os.path.realpath(folder) != os.path.realpath(root):
            return HookObstacle("it does not run them in a subfolder", "start it in the root")
        switches = part_of(users, "hooksConfig") | part_of(projects, "hooksConfig")
        if switches.get("enabled") is False:
            return HookObstacle("hooks are switched off", "remove hooksConfig.enabled")
        if not _is_trusted(root, home, users):
            return HookObstacle("the folder is not trusted", "start `gemini` here, and trust it")
        return None


def _is_trusted(root: str, users: str, settings: Mapping[str, Any]) -> bool:
    """The longest rule that covers the folder decides."""
    if part_of(part_of(settings, "security"), "folderTrust").get("enabled") is False:
        return True
    if forced := {"true": 1, "false": -1}.get(os.environ.get("GEMINI_CLI_TRUST_WORKSPACE", "")):
        return forced > 0
    rules = settings_at(home.trust_file(Path(users)))
    covering = [
        path
        for path, level in rules.items()
        if path.isprintable()
        if files.is_within(
            os.path.realpath(root),
            os.path.realpath(os.path.dirname(path) if level == "TRUST_PARENT" else path),
        )
    ]
    return bool(covering) and rules[max(covering, key=len)] != "DO_NOT_TRUST"


HOOK_CONFIG = GeminiHookConfig()
