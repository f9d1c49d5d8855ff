"""Every action of the workbench that has a key.

The bindings, the help and the palette are made from these, and `[keys]` is checked against them.
"""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    """In `[keys]`. Actions that mean the same in several panes share it, and so their keys."""
    keys: str
    """The default ones, separated by spaces."""
    method: str
    label: str
    """For the footer; empty to keep it out."""
    description: str
    needs_a_row: bool = True


def _anywhere(name: str, keys: str, method: str, label: str, description: str) -> Action:
    return Action(name, keys, method, label, description, needs_a_row=False)


PANES = ("search", "graph", "gate", "profiles", "handoffs", "evals")

EVERYWHERE = (
    *(
        _anywhere(f"{pane}-pane", str(at), f"switch('{pane}')", "", f"Go to {pane.capitalize()}")
        for at, pane in enumerate(PANES, start=1)
    ),
    _anywhere("type", "/", "search", "search", "Type a query"),
    Action("graph", "g", "graph", "graph", "Draw the graph around the selected entry"),
    _anywhere("back", "[ alt+left backspace", "back", "back", "Go back"),
    _anywhere("forward", "] alt+right", "forward", "", "Go forward"),
    Action("code", "O", "code", "code", "Open the code that the entry explains"),
    Action("topic", "o", "topic", "topic", "Show the overview of the selection's topic"),
    Action("resolve", "R", "resolve", "resolve", "Confirm, supersede or set the entry's status"),
    _anywhere("new", "N", "new_entry", "new", "Record a new entry"),
    Action("edit", "e", "edit", "edit", "Open the selection in $EDITOR at its line"),
    Action("copy", "y", "copy_id", "copy id", "Copy the entry's id"),
    _anywhere("waiting", "w", "waiting", "", "Go to what waits for a person; again for the next"),
    _anywhere("answer", "ctrl+g", "answer", "", "Answer the question in the banner"),
    _anywhere("problems", "!", "problems", "", "List warnings and lint findings"),
    _anywhere("theme", "t", "toggle_theme", "", "Switch between the light and the dark theme"),
    _anywhere("help", "? f1", "help", "", "Show the help"),
    _anywhere("palette", "ctrl+p", "palette", "", "Go to anything, or run any action"),
    _anywhere("quit", "q", "quit", "", "Quit"),
)
# The lists and the reader bind these themselves.
MOVING = (
    Action("up", "up k", "", "", "Move up, or scroll"),
    Action("down", "down j", "", "", "Move down, or scroll"),
    Action("next-link", "n", "", "next link", "In the reader, select the next link"),
    Action("previous-link", "p", "", "", "In the reader, select the previous link"),
)
PROMOTE = Action(
    "promote", "P", "app.promote", "promote", "Draft a record from the commit, comment or note"
)
SEARCH = (
    _anywhere("filter", "f", "filter", "filter", "Filter by type, status, author and more"),
    _anywhere("records", "r", "source('record')", "", "Show only records, or all again"),
    _anywhere("notes", "D", "source('note')", "", "Show only notes from documents, or all again"),
    _anywhere("comments", "C", "source('comment')", "", "Show only code comments, or all again"),
    _anywhere("commits", "c", "source('commit')", "", "Show only commits, or all again"),
    _anywhere("folder", "F", "folder", "", "Show only the selected hit's folder, or all again"),
    Action("next-match", "m", "match(1)", "next match", "Go to the next match in the reader"),
    Action("previous-match", "M", "match(-1)", "", "Go to the previous match in the reader"),
    _anywhere("diff", "d", "changes", "", "List the reasons behind the working tree's changes"),
    _anywhere("timeline", "T", "app.switch('timeline')", "timeline", "Show the timeline"),
    PROMOTE,
    _anywhere("file", "v", "app.view_file", "view file", "View a file beside its reasons"),
    _anywhere("init", "i", "app.init", "", "Start recording reasons in this repository"),
)
GRAPH = (
    Action("in-force", "c", "in_force", "in force", "Walk to the decision that is now in force"),
    Action("more", "+ =", "deepen(1)", "deeper", "Follow links one step further"),
    Action("less", "-", "deepen(-1)", "", "Follow links one step less far"),
    _anywhere("thoughts", "a", "all_thoughts", "", "List the longest thoughts of the project"),
    PROMOTE._replace(label=""),
)
GATE = (
    Action("save", "ctrl+s s", "save_case", "save case", "Save the sentence and its verdict"),
    _anywhere("type", "/", "type", "type", "Test a move at the gate"),
    Action("edit", "e", "edit", "edit", "Open the rule, case or entry in $EDITOR"),
    _anywhere("init", "i", "write_rules", "", "Write the built-in rules into the repository"),
)
PROFILES = (
    Action("edit", "e", "act('edit')", "pin", "Edit the pin, with a preview of method and loss"),
    Action("start", "s", "act('start')", "start", "Start the agent, resuming its conversation"),
    Action("attach", "a", "attach", "attach", "Work in the session; ctrl+\\ comes back"),
    Action("stop", "x", "act('stop')", "stop", "Stop the agent"),
    Action(
        "screen", "v", "zoom", "screen", "Give the agent's screen all the room, or take it back"
    ),
    Action("undo", "u", "act('undo')", "undo", "Go back to the pin before"),
    Action("audit", "l", "audit", "audit", "Show the audit trail, or the topic again"),
    _anywhere("mode", "m", "mode", "mode", "Set the mode: off, dry-run or live"),
    Action("protect", "P", "act('protect')", "protect", "Protect the session, or cease to"),
    Action("type", "/", "type", "say", "Type a phrase, such as: use codex here"),
    Action("start-fresh", "S", "act('start_fresh')", "", "Start afresh, from the handoff brief"),
    Action("unpin", "D", "act('clear')", "", "Remove the pin, after a preview"),
    Action("confirm", "c", "act('confirm')", "", "Confirm or turn down a proposal"),
    Action("handoff", "h", "act('handoff')", "", "Have a handoff written, or change who may"),
    Action("retry", "r", "act('reapply')", "", "Re-apply a parked pin"),
    _anywhere("more", "+ =", "new_topic", "", "Name another topic"),
    Action("copy", "y", "copy_name", "", "Copy the topic's name"),
)
HANDOFFS = (
    Action("previous", "left h", "step(-1)", "earlier", "Step back to the handoff before this one"),
    Action("next", "right l", "step(1)", "later", "Step forward along the chain and its forks"),
    Action("approve", "v", "review('approved')", "approve", "Approve the handoff, with a note"),
    Action("object", "x", "review('needs-changes')", "object", "Ask for changes, with a note"),
    _anywhere("unreviewed", "u", "unreviewed", "unreviewed", "List unreviewed handoffs, or all"),
    Action("diff", "d", "view('changes')", "diff", "Show what changed since the previous handoff"),
    Action("ruled-out", "r", "view('ruled_out')", "ruled out", "Show what the topic ruled out"),
    Action("new", "N", "record", "record", "Turn a dead end into an entry"),
    _anywhere("filter", "f", "filter", "filter", "Filter by topic, status or review"),
    _anywhere("type", "/", "type", "try", "Try a next step against what was ruled out"),
    _anywhere("contract", "C", "contract", "", "Show the contract, to add a row"),
    Action("edit", "e", "edit", "", "Open a Markdown handoff in $EDITOR"),
)
EVALS = (
    Action("expected", "c", "expected", "expected", "Open the entry that the sample should find"),
    _anywhere("start", "s", "start", "start", "Start an eval run"),
    Action("stop", "x", "cancel", "cancel", "Cancel the run, keeping what it has done"),
    Action("retry", "r", "resume", "resume", "Resume the run, or retry its errors"),
    Action("label", "l", "label", "label", "Label a calibration run's answers, blind to the votes"),
    Action(
        "filter", "f", "filter", "filter", "List only failures, a mode, disagreements or a cell"
    ),
    Action("diff", "d", "compare", "compare", "List what flipped since another run"),
    Action("metric", "m", "next_metric", "metric", "Chart the next metric"),
    Action("export", "E", "export", "export", "Export the results, without transcripts, to .ktw/"),
    Action("transcript", "T", "transcript", "", "Open the sample's transcript in $EDITOR"),
    Action("copy", "y", "copy_id", "", "Copy the id of the expected entry, or else the run's"),
)
TIMELINE = (
    _anywhere("filter", "f", "filter", "filter", "Filter by author, topic, date, source or event"),
    PROMOTE,
    Action(
        "author", "a", "author", "author", "Show only the selected event's author, or all again"
    ),
    _anywhere("records", "r", "records", "records", "Show only records, or all again"),
)
FILE = (
    Action("before", "b", "earlier", "before", "Show the file before the line's commit"),
    Action("next-run", "J", "run(1)", "next run", "Go to the next run of lines"),
    Action("previous-run", "K", "run(-1)", "", "Go to the start of the run, or the one before"),
    Action("pan-left", "left h", "pan(-1)", "", "Scroll the code to the left"),
    Action("pan-right", "right l", "pan(1)", "", "Scroll the code to the right"),
    Action("edit", "e", "edit", "edit", "Open the file in $EDITOR at the line"),
    PROMOTE,
    _anywhere("file", "v", "app.choose_file", "other file", "View another file"),
)
IN_PANE = dict(zip(PANES, (SEARCH, GRAPH, GATE, PROFILES, HANDOFFS, EVALS), strict=True))
IN_VIEW: dict[str, tuple[Action, ...]] = {"timeline": TIMELINE, "file": FILE}
"""A view is a pane without a tab, reached from Search. `x` is `XPane` in tui/panes/x/pane.py."""
IN_PLACE = IN_PANE | IN_VIEW

YIELDING = (
    *("records", "notes", "comments", "commits", "folder", "next-match", "previous-match"),
    *("timeline", "promote", "file", "author"),
    *("before", "next-run", "previous-run", "pan-left", "pan-right", "handoff"),
)
"""These give up a default key that the user has given to another action, as older configs may."""

DEFAULT_KEYS = {
    action.name: tuple(action.keys.split())
    for actions in (EVERYWHERE, MOVING, *IN_PLACE.values())
    for action in actions
}
