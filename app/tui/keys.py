"""Every action that has a key. The bindings, the help and the palette are all made from these."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    keys: str
    name: str
    label: str
    """For the footer; empty to keep it out."""
    description: str
    shown_as: str = ""

    @property
    def key_display(self) -> str:
        return self.shown_as or self.keys.split(",")[0]


GLOBAL = (
    Action("1", "switch('search')", "", "Go to the Search pane"),
    Action("2", "switch('graph')", "", "Go to the Graph pane"),
    Action("3", "switch('gate')", "", "Go to the Gate pane"),
    Action("4", "switch('profiles')", "", "Go to the Profiles pane"),
    Action("5", "switch('handoffs')", "", "Go to the Handoffs pane"),
    Action("6", "switch('evals')", "", "Go to the Evals pane"),
    Action("slash", "search", "search", "Type a query", "/"),
    Action("g", "graph", "graph", "Draw the graph around the selected entry"),
    Action("e", "edit", "edit", "Open the selection in $EDITOR at its line"),
    Action("y", "copy_id", "copy id", "Copy the entry's id"),
    Action("w", "waiting", "", "List the entries that wait for a person"),
    Action("ctrl+g", "answer", "", "Answer the switch-now prompt", "^g"),
    Action("exclamation_mark", "problems", "", "List warnings and lint findings", "!"),
    Action("left_square_bracket,alt+left,backspace", "back", "back", "Go back", "["),
    Action("right_square_bracket,alt+right", "forward", "", "Go forward", "]"),
    Action("t", "toggle_theme", "", "Switch between the light and the dark theme"),
    Action("question_mark,f1", "help", "", "Show the help", "?"),
    Action("q", "quit", "", "Quit"),
)
SEARCH = (
    Action("f", "filter", "filter", "Filter by type, status, evidence or member"),
    Action("d", "changes", "diff", "List the reasons behind the working tree's changes"),
)
GRAPH = (
    Action("plus,equals_sign", "deepen(1)", "deeper", "Follow links one step further", "+"),
    Action("minus", "deepen(-1)", "", "Follow links one step less far", "-"),
    Action("c", "in_force", "in force", "Walk to the decision that is now in force"),
    Action("a", "all_thoughts", "", "List the longest thoughts of the whole project"),
)
GATE = (
    Action(
        "ctrl+s,s", "save_case", "save case", "Save the sentence and its verdict as a case", "^s"
    ),
    Action("slash", "type", "type", "Type a sentence", "/"),
    Action("i", "write_rules", "", "Write the built-in rules into the repository"),
)
PROFILES = (
    Action("e", "topic('edit')", "pin", "Edit the pin, with a preview of method and loss"),
    Action("s", "topic('start')", "start", "Start the agent, resuming its last conversation"),
    Action("a", "attach", "attach", "Work in the session; ctrl+\\ comes back"),
    Action("x", "topic('stop')", "stop", "Stop the agent"),
    Action("v", "zoom", "screen", "Give the agent's screen all the room, or take it back"),
    Action("u", "topic('undo')", "undo", "Go back to the pin before"),
    Action("l", "audit", "audit", "Show the audit trail, or the topic again"),
    Action("m", "mode", "mode", "Set the mode: off, dry-run or live"),
    Action("P", "topic('protect')", "protect", "Protect the session from any stop, or cease to"),
    Action("slash", "type", "say", "Type a phrase, such as: use codex here", "/"),
    Action("S", "topic('start_fresh')", "", "Start a new conversation, from the handoff brief"),
    Action("D", "topic('clear')", "", "Remove the pin, after a preview"),
    Action("c", "topic('confirm')", "", "Confirm or turn down a proposal"),
    Action("r", "topic('reapply')", "", "Re-apply a parked pin"),
    Action("plus,equals_sign", "new_topic", "", "Name another topic", "+"),
)
HANDOFFS = (
    Action("left,h", "step(-1)", "prev", "Step back to the handoff before this one", "←"),
    Action("right,l", "step(1)", "next", "Step forward along the chain, through each fork", "→"),
    Action("v", "review('approved')", "approve", "Approve the handoff, with a note"),
    Action("x", "review('needs-changes')", "changes", "Ask for changes, with a note"),
    Action("d", "view('changes')", "diff", "Show what changed since the previous handoff"),
    Action("r", "view('ruled_out')", "ruled out", "Show everything that the topic ruled out"),
    Action("f", "filter", "filter", "Filter by topic, status or review"),
    Action("u", "toggle_filter('unreviewed')", "", "List only unreviewed handoffs, or all again"),
    Action("slash", "type", "try", "Try a next step against what was ruled out", "/"),
    Action("C", "contract", "", "Show the contract, to add a row"),
)
EVALS = (
    Action("s", "start", "start", "Start a run"),
    Action("x", "cancel", "cancel", "Cancel the run, keeping what it has done"),
    Action("r", "resume", "resume", "Resume the run, or retry its errors"),
    Action("l", "label", "label", "Label a calibration run's answers, without seeing the votes"),
    Action("f", "filter", "filter", "List only failures, a mode, disagreements or a cell"),
    Action("d", "compare", "compare", "List what flipped since another run"),
    Action("m", "next_metric", "metric", "Chart the next metric"),
    Action("E", "export", "export", "Put the results, without transcripts, in .ktw/"),
    Action("T", "transcript", "", "Open the sample's transcript in $EDITOR"),
)


def bindings(actions: Iterable[Action]) -> list[BindingType]:
    """Only an action's first key is shown, so the footer drops it where a text box takes it."""
    return [
        Binding(
            key,
            action.name,
            action.label or action.description,
            show=bool(action.label) and at == 0,
            key_display=action.key_display if at == 0 else None,
            id=f"{action.name}.{at}",
        )
        for action in actions
        for at, key in enumerate(action.keys.split(","))
    ]
