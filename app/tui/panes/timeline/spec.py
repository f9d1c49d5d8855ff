"""The Timeline view's title, keys and actions."""

from ...specs.actions import PROMOTE, Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    Action("filter", "f", "filter", "filter", "Filter by author, topic, date, source or event"),
    PROMOTE,
    row_action(
        "author",
        "@",
        "author",
        "this author",
        "Show only the selected event's author (toggle)",
    ),
    Action("records", "r", "records", "only records", "Show only records (toggle)"),
)

SPEC = PaneSpec(
    name="timeline",
    title="Timeline",
    purpose="See when each decision was made, and by whom.",
    widget="pane:TimelinePane",
    parent="search",
    actions=_ACTIONS,
    footer="back filter promote author records graph type copy",
)
