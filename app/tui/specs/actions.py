"""The `Action` type, and the actions that several panes share."""

from typing import NamedTuple


class Action(NamedTuple):
    """Something that the user can do. Bindings, footer, help and palette are made from it."""

    name: str
    """Its name in `[keys]`. Actions that mean the same in several panes share name and keys."""
    keys: str
    """The default keys, separated by spaces. With none, it is run from the palette."""
    method: str
    """A Textual action: `stop` calls the pane's `action_stop`."""
    label: str
    """For the footer; empty to leave it out."""
    description: str
    needs_row: bool = False
    """Whether it acts on the selected row."""
    former_name: str = ""
    """Keys that a config gives to that name also run this action."""


def row_action(name: str, keys: str, method: str, label: str, description: str) -> Action:
    """An action on the selected row."""
    return Action(name, keys, method, label, description, needs_row=True)


GLOBAL = (
    Action("type", "/", "search", "search", "Type a search query"),
    row_action("graph", "g", "graph", "graph", "Show the selected entry's links as a graph"),
    Action("back", "[ alt+left backspace", "back", "back", "Go back"),
    Action("forward", "] alt+right", "forward", "", "Go forward"),
    row_action("code", "O", "code", "open code", "Open the code that the entry explains"),
    row_action("topic", "o", "topic", "topic", "Show the overview of the selected topic"),
    row_action("resolve", "R", "resolve", "set status", "Confirm, supersede or link a record"),
    Action("new", "N", "new_entry", "new record", "Write a new record"),
    Action("merge", "B", "merge", "", "Resolve merge conflicts by keeping both sides' records"),
    row_action("edit", "e", "edit", "edit", "Open the selection in $EDITOR"),
    row_action("copy", "y", "copy_id", "copy id", "Copy the entry's id"),
    Action("waiting", "w", "waiting", "", "Go to the next thing that needs review"),
    Action("attend", "ctrl+n", "attend", "", "Go to the agent that needs you, or has finished"),
    Action("answer", "ctrl+g", "answer", "", "Answer the question in the banner"),
    Action("hooks", "ctrl+l", "switch('told')", "", "Show what the hooks told agents"),
    Action("problems", "!", "problems", "", "List warnings and lint findings"),
    Action("theme", "t", "toggle_theme", "", "Switch between the light and the dark theme"),
    Action("help", "? f1", "help", "", "Show the help"),
    Action("palette", "ctrl+p", "palette", "", "Open the palette: find anything, run any action"),
    Action("quit", "q", "quit", "", "Quit"),
)
# The lists and the reader bind these themselves.
MOVING = (
    row_action("up", "up k", "", "", "Move up, or scroll"),
    row_action("down", "down j", "", "", "Move down, or scroll"),
    row_action("next-link", "n", "", "next link", "Select the next link in the entry's text"),
    row_action("previous-link", "p", "", "", "Select the previous link"),
)
PROMOTE = row_action(
    "promote", "P", "app.promote", "save as record", "Turn a commit, comment or note into a record"
)
