"""The Evals pane's title, keys and actions."""

from ...specs.actions import Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    row_action("expected", "ctrl+e", "expected", "expected entry", "Show the expected entry"),
    Action("start", "s", "start", "start", "Start an eval run"),
    row_action("stop", "x", "cancel", "cancel", "Cancel the run, and keep its results so far"),
    row_action("retry", "ctrl+r", "resume", "resume", "Resume the run, or retry its errors"),
    row_action("label", "L", "label", "label", "Label answers yourself, to check the judges"),
    row_action("filter", "f", "filter", "filter", "Filter the samples, such as to failures only"),
    row_action("diff", "d", "compare", "compare", "Compare with another run"),
    row_action("metric", "M", "next_metric", "next chart", "Chart the next metric"),
    row_action(
        "export", "E", "export", "export", "Export the results, without transcripts, to .ktw/"
    ),
    row_action("transcript", "V", "transcript", "", "Open the sample's transcript in $EDITOR"),
    row_action("copy", "y", "copy_id", "", "Copy the id of the expected entry, or else of the run"),
)

SPEC = PaneSpec(
    name="evals",
    title="Evals",
    purpose="Measure how well search finds reasons, and whether they help agents.",
    widget="pane:EvalsPane",
    key="6",
    actions=_ACTIONS,
    footer="start stop retry label filter diff",
)
