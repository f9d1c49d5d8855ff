"""The Gate pane's title, keys and actions."""

from ...specs.actions import Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action(
        "save",
        "ctrl+s",
        "save_case",
        "save as test",
        "Save the sentence and its verdict as a test case",
    ),
    Action("type", "/", "type", "check a step", "Type a next step, to check it against the rules"),
    row_action(
        "edit", "e", "edit", "edit", "Open the selected rule, test case or entry in $EDITOR"
    ),
    Action(
        "init", "i", "write_rules", "", "Copy the built-in rules into the repository, to edit them"
    ),
)

SPEC = PaneSpec(
    name="gate",
    title="Gate",
    purpose="Check whether the rules allow your next step, such as from design to code.",
    widget="pane:GatePane",
    key="3",
    place=("query",),
    actions=_ACTIONS,
    footer="type save edit",
)
