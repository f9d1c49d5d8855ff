"""The File view's title, keys and actions."""

from ...specs.actions import PROMOTE, Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action(
        "before",
        "b",
        "earlier",
        "older version",
        "Show the file as it was before this line's commit",
    ),
    row_action(
        "next-run", "J", "block(1)", "next block", "Go to the next block of lines with one reason"
    ),
    row_action(
        "previous-run", "K", "block(-1)", "", "Go to the start of this block, or the one before"
    ),
    row_action("pan-left", "left h", "pan(-1)", "", "Scroll the code to the left"),
    row_action("pan-right", "right l", "pan(1)", "", "Scroll the code to the right"),
    row_action("edit", "e", "edit", "edit", "Open the file in $EDITOR at this line"),
    PROMOTE,
    Action("file", "v", "app.choose_file", "other file", "View another file"),
)

SPEC = PaneSpec(
    name="file",
    title="File",
    purpose="Read a file with the reason for each line beside it.",
    widget="pane:FilePane",
    parent="search",
    actions=_ACTIONS,
    footer="back before next-run edit promote new file",
)
