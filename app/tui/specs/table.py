"""The table of panes, and the actions and default keys that follow from it."""

from importlib import import_module

from .actions import GLOBAL, MOVING
from .pane_spec import PaneSpec

PACKAGE = "ktw_tui.tui.panes"
# Folders of that package, in the order of the tabs. The workbench first opens on the first.
_FOLDERS = (
    "search",
    "graph",
    "gate",
    "profiles",
    "handoffs",
    "evals",
    "timeline",
    "file",
    "review",
    "told",
)

PANES: dict[str, PaneSpec] = {
    name: import_module(f"{PACKAGE}.{name}.spec").SPEC for name in _FOLDERS
}
TABS = {name: spec for name, spec in PANES.items() if not spec.parent}
FIRST = _FOLDERS[0]

EVERYWHERE = (*(spec.tab_action for spec in TABS.values()), *GLOBAL)
"""The actions that the app itself binds."""
SHARED = {action.name: action for action in (*EVERYWHERE, *MOVING)}
"""The actions that work in every pane, by name. A pane's own action of that name wins."""
ALL_ACTIONS = (*SHARED.values(), *(action for spec in PANES.values() for action in spec.actions))
DEFAULT_KEYS = {action.name: tuple(action.keys.split()) for action in ALL_ACTIONS}
