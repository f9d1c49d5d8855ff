"""`ktw contract`"""

import json
from collections.abc import Iterator

from ..core.features.handoffs.contract import Contract, ContractRow
from ..core.features.handoffs.contract_files import add_row, load_contract
from ..core.project.project import load_project
from ..core.sources.handoffs.handoff import RULED_OUT
from ..core.system import payloads
from ..core.system.errors import Refused
from ..core.system.masking import Masker
from ..core.system.text import printable
from . import formats, output
from .arguments import Parser, command_list, file_label, read_file, take_command

_COMMANDS = {
    "list": "print the rows; exit 1 if one was edited, removed or added twice (the default)",
    "add": "add a row",
}
_HELP = f"usage: ktw contract [COMMAND] [--json] ...\n\ncommands:\n{command_list(_COMMANDS)}"
_ROW = """\
A row is JSON or YAML: {key, required, readers, semantics, shape}, where shape is a JSON Schema.
It may name an earlier key that it `supersedes` or `retires`."""


def run(arguments: list[str]) -> int:
    name = take_command(arguments, _COMMANDS, "ktw contract", _HELP, default="list")
    return _add(arguments) if name == "add" else _list(arguments)


def _list(arguments: list[str]) -> int:
    options = Parser("contract list", "Print the fields of a handoff.").parse_args(arguments)
    root = load_project(options.folder).root
    contract = load_contract(root)
    problems = [*contract.damage, *contract.clashes]
    if options.json:
        rows = [row.model_dump() | {"state": contract.state_of(row)} for row in contract.rows]
        found = {"problems": [p._asdict() for p in problems], "unchecked": contract.unchecked}
        output.document({"root": root, "rows": rows, **found})
    else:
        output.lines(printable(line) for row in contract.rows for line in _described(row, contract))
    for problem in problems:
        output.note(formats.problem_line(problem, root))
    if contract.unchecked:
        output.note(contract.unchecked)
    return 1 if problems else 0


def _described(row: ContractRow, contract: Contract) -> Iterator[str]:
    readers = f" · read by {', '.join(row.readers)}" if row.readers else ""
    yield f"{row.key} · {contract.state_of(row)}{readers}"
    yield f"  {row.semantics}"
    if row.shape is not None:
        yield f"  {json.dumps(row.shape, ensure_ascii=False)}"


def _add(arguments: list[str]) -> int:
    parser = Parser("contract add", "Add a field. Rows never change, and the set only grows.", _ROW)
    parser.add_argument("file", metavar="FILE", help="the row, or - for standard input")
    options = parser.parse_args(arguments)
    root = load_project(options.folder).root
    text = read_file(options.file, options.folder, payloads.MAX_BYTES)
    masker = Masker()
    try:
        row, path = add_row(root, payloads.parse_object(text, file_label(options.file)), masker)
    except Refused as refusal:
        return formats.refuse(refusal, as_json=options.json)
    for note in masker.notes():
        output.note(note)
    if RULED_OUT in row.ends:
        output.note(f"warning: `ktw handoff check` and briefs read dead ends only from {RULED_OUT}")
    if options.json:
        output.document({"root": root, "path": path, **row.model_dump(), "notes": masker.notes()})
    else:
        output.lines([printable(f"added {row.key}: {formats.local_path(root, path)}")])
    return 0
