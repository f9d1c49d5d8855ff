"""The Profiles pane's title, keys and actions."""

from ...specs.actions import Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action(
        "pin", "A", "act('edit')", "choose agent", "Choose the topic's agent and model (its pin)"
    )._replace(former_name="edit"),
    row_action("start", "s", "act('start')", "start", "Start or resume the agent"),
    row_action(
        "attach", "a", "attach", "attach", "Work in the agent's terminal; ctrl+\\ comes back"
    ),
    row_action(
        "prompt", ":", "act('prompt')", "prompt", "Give the agent a prompt, and start it if need be"
    ),
    row_action(
        "told", "ctrl+t", "told", "", "Show or hide what the agent was told of the earlier work"
    ),
    row_action("stop", "x", "act('stop')", "stop", "Stop the agent"),
    row_action("screen", "z", "zoom", "zoom", "Enlarge the agent's screen, or shrink it again"),
    row_action("undo", "u", "act('undo')", "undo", "Undo the last change of agent or model"),
    row_action("audit", "H", "audit", "history", "Show or hide the topic's history of changes"),
    Action("mode", "m", "mode", "switching", "Set automatic switching to off, dry-run or live"),
    row_action("protect", "", "act('protect')", "", "Protect or unprotect the session"),
    row_action("type", "/", "type", "request", "Type a request, such as: use codex here"),
    row_action(
        "start-fresh", "S", "act('start_fresh')", "", "Start the agent in a new conversation"
    ),
    row_action(
        "start-in", "ctrl+w", "act('start_in')", "", "Start the agent here, or in a worktree"
    ),
    row_action("diff", "d", "changes", "changes", "Show or hide the topic's changes and reasons"),
    row_action("next-run", "J", "hunks", "", "Step through the topic's changes hunk by hunk"),
    row_action(
        "finish", "ctrl+f", "work('finish')", "", "Merge the topic's work; remove its worktree"
    ),
    row_action("discard", "ctrl+d", "work('discard')", "", "Remove the worktree without merging"),
    row_action("remove", "ctrl+k", "work('remove')", "", "Forget the topic's pin and folder"),
    Action("usage", "$", "usage", "usage", "Show or hide tokens and cost, by topic and day"),
    row_action("unpin", "delete", "act('clear')", "", "Go back to the default agent and model"),
    row_action("confirm", "Y", "act('confirm')", "", "Accept or reject a proposed agent and model"),
    row_action("handoff", "W", "act('handoff')", "", "Have a model write a handoff"),
    row_action("retry", "ctrl+r", "act('reapply')", "", "Retry a pin that kept failing"),
    Action("more", "+ =", "new_topic", "", "Add a topic to the list"),
    row_action("copy", "y", "copy_name", "", "Copy the topic's name"),
)

SPEC = PaneSpec(
    name="profiles",
    title="Profiles",
    purpose="Choose the agent and model for each topic, and run its session.",
    widget="pane:ProfilesPane",
    key="4",
    actions=_ACTIONS,
    footer="pin start attach prompt stop diff usage screen undo mode audit type topic",
)
