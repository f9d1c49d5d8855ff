"""ktw's entries in the project file that lists an agent's hooks, and whether they will run."""

import json
import os
import re
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..system import files
from ..system.git.folders import git_folders
from . import json_splice
from .blocks import CannotEdit

OWN_PROGRAM = shlex.join([sys.executable, "-P", "-m", "ktw_tui"])
"""This installation, which need not be on the agent's PATH."""

_HOOKS = "hooks"
_OURS = re.compile(r"ktw hook \w+ 2>/dev/null \|\| true")


class HookObstacle(NamedTuple):
    """Why an agent will not run ktw's hooks, or not always."""

    cause: str
    cure: str


NOT_INSTALLED = HookObstacle("they are not installed", "run `ktw setup`")


class HookConfig(ABC):
    """A project's JSON file of hooks. Text that cannot be edited raises CannotEdit."""

    name: str
    """The agent's short name, which `ktw hook` takes."""
    path: str
    matchers: Mapping[str, str]
    """Each event that ktw needs, with the tools that it is for. Empty for all."""
    timeout = 5
    """In the agent's own unit."""

    @abstractmethod
    def obstacle(self, root: str, folder: str, home: str) -> HookObstacle | None:
        """For an agent with this home that is started in `folder`, in the project at `root`."""

    def groups(self, program: str = "ktw") -> dict[str, list[dict[str, Any]]]:
        """The value of `hooks`. A missing ktw must not fail, and exit 2 would block the agent."""
        command = f"{program} hook {self.name} 2>/dev/null || true"
        hooks = {_HOOKS: [{"type": "command", "command": command, "timeout": self.timeout}]}
        return {
            event: [({"matcher": matcher} if matcher else {}) | hooks]
            for event, matcher in self.matchers.items()
        }

    def added(self, text: str | None) -> str:
        """With ktw's hooks after the user's own. None stands for no file."""
        text = text if text and text.strip() else "{}\n"
        if _HOOKS not in _document(text):
            return json_splice.inserted(text, [], {_HOOKS: self.groups()})
        for event, groups in self.groups().items():
            if event not in (present := _document(text)[_HOOKS]):
                text = json_splice.inserted(text, [_HOOKS], {event: groups})
            elif not self.places({_HOOKS: {event: present[event]}}, edited=True):
                text = json_splice.inserted(text, [_HOOKS, event], groups)
        return text

    def removed(self, text: str) -> str | None:
        """Without ktw's hooks, and what held nothing else. None if nothing is left."""
        if not (places := self.places(_document(text))):
            return text
        for event, group, hook in reversed(places):
            hooks = _document(text)[_HOOKS]
            path: list[str | int] = [_HOOKS, event, group, _HOOKS, hook]
            for holder, depth in ((hooks[event][group][_HOOKS], 3), (hooks[event], 2), (hooks, 1)):
                if len(holder) > 1:
                    break
                path = path[:depth]
            text = json_splice.deleted(text, path)
        return text if _document(text) else None

    def places(
        self, document: Mapping[str, Any], *, edited: bool = False
    ) -> list[tuple[str, int, int]]:
        """Each of ktw's hooks, as its event and two positions. With `edited`, in any spelling."""
        spelled = re.compile(rf"\bktw(?:_tui)?['\"]? hook {self.name}\b")
        is_ours = spelled.search if edited else _OURS.fullmatch
        events = document.get(_HOOKS)
        return [
            (event, group_at, hook_at)
            for event, groups in (events.items() if isinstance(events, dict) else ())
            for group_at, group in _objects(groups)
            for hook_at, hook in _objects(group.get(_HOOKS))
            if is_ours(str(hook.get("command")))
        ]

    def is_in(self, document: Mapping[str, Any]) -> bool:
        return {event for event, _, _ in self.places(document, edited=True)} >= set(self.matchers)


def settings_at(*parts: str) -> dict[str, Any]:
    """A JSON settings file. Empty if the agent could not read it either."""
    try:
        document = json.loads(files.read_text(os.path.join(*parts), [os.sep]))
    except (files.Unreadable, ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def main_checkout(top: str) -> str:
    common = git_folders(top).common
    return os.path.dirname(common) if os.path.basename(common) == ".git" else top


def _objects(items: object) -> list[tuple[int, dict[str, Any]]]:
    listed = enumerate(items) if isinstance(items, list) else ()
    return [(at, one) for at, one in listed if isinstance(one, dict)]


def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text, object_pairs_hook=_unique) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise CannotEdit(f"not valid JSON ({error}); fix it") from None
    events = document.get(_HOOKS, {}) if isinstance(document, dict) else None
    if not (isinstance(events, dict) and all(isinstance(one, list) for one in events.values())):
        raise CannotEdit(f'not of the form {{"{_HOOKS}": {{"EVENT": [...]}}}}; fix it')
    return dict(document)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen and (key == _HOOKS or isinstance(value, list)):
            raise CannotEdit(f"the key {key!r} is given twice; keep one")
        seen[key] = value
    return seen
