"""The Handoffs pane's title, keys and actions."""

from ...specs.actions import Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action("previous", "left h", "step(-1)", "earlier", "Go to the previous handoff"),
    row_action("next", "right l", "step(1)", "later", "Go to the next handoff"),
    row_action("approve", "Y", "review('approved')", "approve", "Approve the handoff, with a note"),
    row_action(
        "object",
        "X",
        "review('needs-changes')",
        "request changes",
        "Request changes to the handoff",
    ),
    Action(
        "unreviewed",
        "U",
        "unreviewed",
        "only unreviewed",
        "Show only unreviewed handoffs (toggle)",
    ),
    row_action(
        "diff", "d", "view('changes')", "diff", "Show what changed since the previous handoff"
    ),
    row_action("ruled-out", "Z", "view('ruled_out')", "dead ends", "Show the topic's dead ends"),
    row_action("new", "N", "record", "new record", "Write a record from a dead end"),
    row_action("retract", "ctrl+x", "retract", "retract", "Retract a dead end, with a reason"),
    Action("filter", "f", "filter", "filter", "Filter by topic, status or review"),
    Action("type", "/", "type", "check an idea", "Check whether a next step was already ruled out"),
    Action("contract", "", "contract", "", "Show or extend the fields that a handoff must have"),
    row_action("edit", "e", "edit", "", "Open a Markdown handoff in $EDITOR"),
)

SPEC = PaneSpec(
    name="handoffs",
    title="Handoffs",
    purpose="Read and review the notes that agents leave for the next session.",
    widget="pane:HandoffsPane",
    key="5",
    actions=_ACTIONS,
    footer="approve object ruled-out unreviewed diff previous next back new filter type topic"
    " retract",
)
