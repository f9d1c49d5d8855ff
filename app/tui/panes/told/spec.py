"""The Hooks view's title, keys and actions."""

from ...specs.actions import row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action(
        "mute", "Q", "mute", "mute/unmute", "Stop telling agents this for this file (toggle)"
    ),
    row_action(
        "mute-everywhere",
        "*",
        "mute(True)",
        "everywhere",
        "Stop telling agents this for any file, and at their start (toggle)",
    ),
    row_action("file", "v", "view_file", "view file", "View the file that the agent was told of"),
)

SPEC = PaneSpec(
    name="told",
    title="Hooks",
    purpose="See what the hooks told agents, and mute a link that is noise.",
    widget="pane:ToldPane",
    parent="profiles",
    actions=_ACTIONS,
    footer="back mute mute-everywhere file edit",
)
