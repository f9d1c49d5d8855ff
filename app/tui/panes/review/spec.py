"""The Review view's title, keys and actions."""

from ...specs.actions import PROMOTE, Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action("next-run", "J", "hunk(1)", "next hunk", "Go to the next hunk of changed lines"),
    row_action("previous-run", "K", "hunk(-1)", "", "Go to the previous hunk"),
    row_action(
        "next-match", ">", "linked(1)", "next with record", "Go to the next hunk that has a record"
    ),
    row_action(
        "previous-match", "<", "linked(-1)", "", "Go to the previous hunk that has a record"
    ),
    row_action("pan-left", "left h", "pan(-1)", "", "Scroll the code to the left"),
    row_action("pan-right", "right l", "pan(1)", "", "Scroll the code to the right"),
    Action("diff", "d", "compare", "other change", "Review a branch, a commit or a range"),
    row_action("edit", "e", "edit", "edit", "Open the file in $EDITOR at this line"),
    PROMOTE,
)

SPEC = PaneSpec(
    name="review",
    title="Review",
    purpose="Step through a change hunk by hunk, each beside its reasons.",
    widget="pane:ReviewPane",
    parent="search",
    actions=_ACTIONS,
    footer="back next-run next-match diff edit new",
)
