"""The Graph pane's title, keys and actions."""

from ...specs.actions import PROMOTE, Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action(
        "in-force",
        "I",
        "current",
        "go to current",
        "Go to the active decision that replaced this one",
    ),
    row_action("more", "+ =", "deepen(1)", "more links", "Show one more level of links"),
    row_action("less", "-", "deepen(-1)", "", "Show one level of links fewer"),
    Action("thoughts", "G", "all_chains", "overview", "Show the whole project: topics and chains"),
    PROMOTE._replace(label=""),
)

SPEC = PaneSpec(
    name="graph",
    title="Graph",
    purpose="See which decisions cite or replace one another.",
    widget="pane:GraphPane",
    key="2",
    place=("entry",),
    follows_selection=True,
    actions=_ACTIONS,
    footer="in-force back more thoughts edit resolve code topic type copy",
)
