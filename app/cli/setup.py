"""`ktw setup`"""

from ..core.agents.table import AGENT_NAMES as AGENTS
from ..core.project.project import load_project
from ..core.system.text import counted
from ..core.tools.setup import setup
from . import consent, output
from .arguments import Parser

_NEXT = {
    "claude": "Claude Code asks once whether to use the new server",
    "codex": "Codex uses it once you trust the folder",
}
# The user's own lines around a change may hold a key.
_CONTEXT_LINES = 0


def run(arguments: list[str]) -> int:
    parser = Parser(
        "setup",
        "Tell this repository's agents about ktw: a block of instructions and the MCP server.",
        consent.EPILOG,
    )
    parser.add_argument("--agent", choices=AGENTS, help="only this one (default: both)")
    parser.add_argument("--undo", action="store_true", help="take both out again")
    consent.add_options(parser)
    options = parser.parse_args(arguments)
    consent.prepare(options)
    root = load_project(options.folder).root
    agents = [options.agent] if options.agent else AGENTS
    edits, notes = (setup.plan_undo if options.undo else setup.plan_setup)(root, agents)
    if not options.json:
        consent.show(root, edits, _CONTEXT_LINES)
    for note in notes:
        output.note(note)
    if is_written := bool(edits) and consent.is_given(options):
        setup.apply(root, edits)
    if options.json:
        changes = consent.changes_json(edits, _CONTEXT_LINES)
        output.document({"root": root, "written": is_written, "changes": changes, "notes": notes})
    elif not edits:
        output.lines(["nothing to undo" if options.undo else "already set up; nothing to change"])
    elif not is_written:
        consent.note_unwritten(options)
    else:
        next_steps = () if options.undo else (_NEXT[agent] for agent in agents)
        output.lines(["; ".join([f"changed {counted(len(edits), 'file')}", *next_steps])])
    return 0
