"""What the commands that edit the user's files share: show the diff, then ask."""

import argparse
import sys
from collections.abc import Callable, Sequence

from ..core.features.records.change import CONTEXT_LINES, RecordPlan, finish_interrupted
from ..core.project.edits import Edit, Stale
from ..core.project.project import load_project
from ..core.system.errors import Refused
from ..core.system.text import counted, printable
from . import formats, output
from .arguments import Parser

EPILOG = "It shows the changes and asks. Without a terminal or --yes, it only shows them."

# Each try that fails means that another writer succeeded.
_MAX_TRIES = 50


def add_options(parser: Parser) -> None:
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("--yes", action="store_true", help="write without asking")
    answer.add_argument("--dry-run", action="store_true", help="only show the changes")


def show(root: str, edits: Sequence[Edit], context: int) -> None:
    for edit in edits:
        heading = printable(f"{edit.action} {formats.local_path(root, edit.path)}")
        output.lines([heading, *edit.diff(context), ""])


def changes_json(edits: Sequence[Edit], context: int) -> list[dict[str, str]]:
    return [{"path": e.path, "action": e.action, "diff": "\n".join(e.diff(context))} for e in edits]


def prepare(options: argparse.Namespace) -> None:
    """A command that only shows its changes does not finish another's either."""
    if options.yes or _may_ask(options):
        finish_interrupted(load_project(options.folder))


def _may_ask(options: argparse.Namespace) -> bool:
    return not (options.json or options.dry_run) and sys.stdin is not None and sys.stdin.isatty()


def is_given(options: argparse.Namespace) -> bool:
    if options.yes:
        return True
    if not _may_ask(options):
        return False
    if not output.agrees("Make these changes?"):
        raise Refused("nothing was changed")
    return True


def note_unwritten(options: argparse.Namespace) -> None:
    cure = "use --yes instead" if options.dry_run else "add --yes"
    output.note(f"nothing was written; {cure} to make these changes")


def carry_out(options: argparse.Namespace, plan: Callable[[], RecordPlan], then: str = "") -> int:
    """`then` is the next step to suggest."""
    prepare(options)
    change = _written(plan) if options.yes else plan()
    edits = change.edits
    if edits and not options.json:
        output.lines([printable(change.summary), ""])
        show(change.root, edits, CONTEXT_LINES)
    for note in change.notes:
        output.note(note)
    is_written = bool(edits) and is_given(options)
    if is_written and not options.yes:
        change.write()
    if options.json:
        output.document(
            {
                "root": change.root,
                "written": is_written,
                "entry": change.entry or None,
                "changes": changes_json(edits, CONTEXT_LINES),
                "notes": change.notes,
            }
        )
    elif not edits:
        output.lines([printable(f"{change.summary}; nothing to change")])
    elif is_written:
        then = then or f"the entry is {change.entry}"
        output.lines([printable(f"changed {counted(len(edits), 'file')}; {then}")])
    else:
        note_unwritten(options)
    return 0


def _written(plan: Callable[[], RecordPlan]) -> RecordPlan:
    """Nobody has seen this diff yet, so after another writer's turn it is planned again."""
    tries = 1
    while True:
        try:
            change = plan()
            change.write()
        except Stale:
            if (tries := tries + 1) > _MAX_TRIES:
                raise
        else:
            return change
