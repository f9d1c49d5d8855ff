"""The `[keys]` table of the user's config."""

import difflib
import re
from collections.abc import Mapping

from ...core.project.config_files import read_tables, user_config_path
from ...core.system.errors import BadInput
from .table import ALL_ACTIONS, DEFAULT_KEYS, PANES, SHARED

Keymap = Mapping[str, tuple[str, ...]]

_NAMED = "up|down|left|right|home|end|pageup|pagedown|insert|delete|backspace|space|f[1-9]|f1[0-2]"
_KEY = re.compile(rf"(alt\+)?(ctrl\+)?(shift\+)?({_NAMED})|(alt|ctrl)\+[a-z]")
# A terminal sends the last four as backspace, tab and enter.
_FIXED = (
    *("enter", "escape", "esc", "tab", "shift+tab", "home", "end", "pageup", "pagedown"),
    *("ctrl+c", "ctrl+q", "ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m"),
)


def load_keymap() -> Keymap:
    """The actions whose keys differ from the defaults."""
    path = user_config_path()
    table = read_tables(path).get("keys", {})
    try:
        return keymap_of(table)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def keymap_of(table: object) -> Keymap:
    """An action loses a default key that the user gave to another action of the same pane."""
    if not isinstance(table, dict):
        raise BadInput('keys: must be a table, with lines such as back = "ctrl+o"')
    chosen = {_action(name): _keys(name, value) for name, value in table.items()}
    keymap = dict(chosen)
    for spec in PANES.values():
        names = dict.fromkeys([*SHARED, *(action.name for action in spec.actions)])
        owners: dict[str, str] = {}
        for name in names:
            for key in chosen.get(name, ()):
                if owners.setdefault(key, name) != name:
                    both = f"{owners[key]} and {name} in {spec.title}"
                    raise BadInput(f"keys: {key} would be both {both}; give one another key")
        for name in names.keys() - chosen.keys():
            if owners.keys() & (own := keymap.get(name, DEFAULT_KEYS[name])):
                keymap[name] = tuple(key for key in own if key not in owners)
    for action in ALL_ACTIONS:
        if action.former_name in chosen and action.name not in chosen:
            own = keymap.get(action.name, DEFAULT_KEYS[action.name])
            keymap[action.name] = (*own, *chosen[action.former_name])
    return keymap


def _action(written: str) -> str:
    name = written.lower().replace("_", "-")
    if name not in DEFAULT_KEYS:
        close = difflib.get_close_matches(name, DEFAULT_KEYS, 1)
        hint = f"did you mean {close[0]}?" if close else "the workbench's help lists their names"
        raise BadInput(f"keys.{written}: no such action; {hint}")
    return name


def _keys(name: str, value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else [value]
    if not (listed and all(isinstance(key, str) for key in listed)):
        raise BadInput(f'keys.{name}: give a key in quotes or a list, such as ["b", "ctrl+o"]')
    return tuple(dict.fromkeys(_key(name, str(key)) for key in listed))


def _key(name: str, written: str) -> str:
    if len(written) == 1 and written.isprintable():
        return written.strip() or "space"
    key = written.lower().replace(" ", "")
    if key in _FIXED:
        raise BadInput(f"keys.{name}: {key} has a fixed meaning; choose another key")
    if not _KEY.fullmatch(key):
        examples = "one character, or such as ctrl+o, alt+left or f2"
        raise BadInput(f"keys.{name}: {written!r} is not a key; write {examples}")
    return key
