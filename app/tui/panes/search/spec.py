"""The Search pane's title, keys and actions."""

from ...specs.actions import PROMOTE, Action, row_action
from ...specs.pane_spec import PaneSpec

_ACTIONS = (
    Action("filter", "f", "filter", "filter", "Filter by type, status, author and more"),
    Action("records", "r", "source('record')", "", "Show only records (toggle)"),
    Action("notes", "D", "source('note')", "", "Show only documents (toggle)"),
    Action("comments", "C", "source('comment')", "", "Show only code comments (toggle)"),
    Action("commits", "c", "source('commit')", "", "Show only commits (toggle)"),
    Action("folder", "F", "folder", "", "Show only this hit's folder (toggle)"),
    row_action(
        "next-match", ">", "match(1)", "next match", "Go to the next match in the entry's text"
    ),
    row_action("previous-match", "<", "match(-1)", "", "Go to the previous match"),
    Action("diff", "d", "changes", "", "Review your changes, each hunk beside its reasons"),
    Action("timeline", "T", "app.switch('timeline')", "timeline", "Show the timeline of decisions"),
    PROMOTE,
    row_action("still-holds", "Y", "app.confirm_record", "confirm", "Confirm that a record holds"),
    row_action(
        "new-names", "~", "app.fix_record", "update names", "Put the new names into a stale record"
    ),
    Action("file", "v", "app.view_file", "view file", "View a file with the reason for each line"),
    Action("ids", "", "app.give_ids", "", "Give an Id to each entry that lacks one"),
    Action("init", "i", "app.init", "", "Set up this repository for writing records"),
)

SPEC = PaneSpec(
    name="search",
    title="Search",
    purpose="Find out why the code is as it is, from records, docs, comments and commits.",
    widget="pane:SearchPane",
    key="1",
    place=("query", "entry"),
    actions=_ACTIONS,
    footer="type promote file edit resolve new back graph filter next-match code topic timeline",
)
