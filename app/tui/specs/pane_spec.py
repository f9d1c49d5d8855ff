"""`PaneSpec`: all that the workbench knows about a pane before it shows it."""

from typing import Literal, NamedTuple

from .actions import Action


class PaneSpec(NamedTuple):
    """Describes a pane. Each folder in `panes/` has one, named `SPEC`, in its `spec.py`."""

    name: str
    """The name of its folder. `--pane`, places and links use it."""
    title: str
    purpose: str
    """One sentence that says what the pane is for, shown in the help and the palette."""
    widget: str
    """`module:Class` in its folder, imported when the pane is first shown."""
    key: str = ""
    """The key that goes to its tab."""
    parent: str = ""
    """Makes it a view: it has no tab of its own, and is shown under this pane's."""
    actions: tuple[Action, ...] = ()
    footer: str = ""
    """The actions that the footer shows first, its own or global, separated by spaces."""
    place: tuple[Literal["query", "entry"], ...] = ()
    """Which of `--query` and `--entry` can give the subject of its place."""
    follows_selection: bool = False
    """Whether switching to it shows the entry that is selected in the pane before."""

    @property
    def tab_action(self) -> Action:
        method = f"switch('{self.name}')"
        return Action(f"{self.name}-pane", self.key, method, "", f"Go to {self.title}")
