"""The actions' keys as Textual binds them and as the screen shows them."""

import re
from collections.abc import Iterable

from textual.app import App
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ..specs.actions import Action
from ..specs.keymap import Keymap
from ..specs.table import DEFAULT_KEYS

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_NOT_TEXT = re.compile(r"ctrl\+|f\d")
_EDITING_KEYS = {one.key for one in Binding.make_bindings(Input.BINDINGS)}
# A process has one workbench, and any text in it may name a key.
_keys = dict(DEFAULT_KEYS)


def bindings(actions: Iterable[Action]) -> list[BindingType]:
    return [Binding(_joined(DEFAULT_KEYS[one.name]), one.method, id=one.name) for one in actions]


def remap(app: App[None], keymap: Keymap) -> None:
    _keys.update({**DEFAULT_KEYS, **keymap})
    app.set_keymap({name: _joined(keys) for name, keys in keymap.items()})


def key(name: str) -> str:
    """What to press for the action. Without a key of its own, that is the palette and its name."""
    return own_key(name) or f"{own_key('palette')} then “{name}”"


def own_key(name: str, *, typing: bool = False) -> str:
    """The action's first key, or empty. While `typing`, the first that a text box lets through."""
    usable = (one for one in _keys[name] if not typing or _passes_a_box(one))
    return _shown(next(usable, ""))


def first_keys(name: str) -> str:
    return " or ".join(map(_shown, _keys[name][:2])) or "(palette)"


def _passes_a_box(key: str) -> bool:
    return bool(_NOT_TEXT.match(key)) and key not in _EDITING_KEYS


def _shown(key: str) -> str:
    return _ARROWS.get(key, key.replace("ctrl+", "^"))


def _joined(keys: Iterable[str]) -> str:
    """Textual would keep the default of an action that has no key left."""
    return ",".join("comma" if one == "," else one for one in keys) or "none"
