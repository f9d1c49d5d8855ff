"""`ktw setup`"""

import difflib
import re
import sys
from collections.abc import Iterator

from ..core.errors import Refused
from ..core.repo.project import load_project
from ..core.text import counted, printable
from ..core.wiring import setup
from ..core.wiring.setup import AGENTS, Edit
from . import formats, output
from .arguments import Parser

_NEXT = {
    "claude": "Claude Code asks once whether to use the new server",
    "codex": "Codex uses it once you trust the folder",
}


def run(arguments: list[str]) -> int:
    parser = Parser(
        "setup",
        "Tell this repository's agents about ktw: a block of instructions and the MCP server.",
        "It shows the changes and asks. Without a terminal or --yes, it only shows them.",
    )
    parser.add_argument("--agent", choices=AGENTS, help="only this one (default: both)")
    parser.add_argument("--undo", action="store_true", help="take both out again")
    parser.add_argument("--yes", action="store_true", help="write without asking")
    options = parser.parse_args(arguments)
    root = load_project(options.folder).root
    agents = [options.agent] if options.agent else AGENTS
    edits, notes = (setup.plan_undo if options.undo else setup.plan_setup)(root, agents)
    if not options.json:
        output.lines(line for edit in edits for line in _described(edit, root))
    for note in notes:
        output.note(note)
    may_ask = not options.json and sys.stdin is not None and sys.stdin.isatty()
    is_written = bool(edits) and (options.yes or may_ask)
    if is_written:
        if not (options.yes or output.agrees("Make these changes?")):
            raise Refused("nothing was changed")
        setup.apply(root, edits)
    if options.json:
        changes = [{"path": e.path, "action": e.action, "diff": "\n".join(_diff(e))} for e in edits]
        output.document({"root": root, "written": is_written, "changes": changes, "notes": notes})
    elif not edits:
        output.lines(["nothing to undo" if options.undo else "already set up; nothing to change"])
    elif not is_written:
        output.note("nothing was written; add --yes to make these changes")
    else:
        next_steps = () if options.undo else (_NEXT[agent] for agent in agents)
        output.lines(["; ".join([f"changed {counted(len(edits), 'file')}", *next_steps])])
    return 0


def _described(edit: Edit, root: str) -> Iterator[str]:
    yield printable(f"{edit.action} {formats.local_path(root, edit.path)}")
    yield from _diff(edit)
    yield ""


def _diff(edit: Edit) -> list[str]:
    """Without the user's own lines around it, which in a config may hold a key."""
    before, after = (_lines(text) for text in (edit.before, edit.after))
    return list(difflib.unified_diff(before, after, lineterm="", n=0))[2:]


def _lines(text: str | None) -> list[str]:
    lines = re.split(r"\r\n|\r|\n", (text or "").removeprefix("\ufeff"))
    return lines if lines[-1] else lines[:-1]
