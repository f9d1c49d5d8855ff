"""`ktw contract`: listing and extending the fields that a handoff has."""

import json
from collections.abc import Iterator

from ...core.features.handoffs.contract import Contract
from ...core.features.handoffs.contract_files import AddedField, add_field, load_contract
from ...core.system import payloads
from .. import formats
from ..arguments import FILES, positional
from ..command import Command
from ..context import file_label
from ..reply import Reply


class ListFields(Command[Contract]):
    """Reads the contract, with any problems in its files."""

    DETAILS = "It exits 1 if a field's file was edited or removed, or a key was added twice."

    def run(self) -> Contract:
        return load_contract(self.context.root)

    def reply(self, contract: Contract) -> Reply:
        context, problems, unchecked = self.context, contract.problems, contract.unchecked
        rows = (one.model_dump() | {"state": contract.state_of(one)} for one in contract.fields)
        notes = [formats.problem_line(context, problem) for problem in problems]
        return Reply(
            _lines(contract),
            lambda: {
                "root": context.root,
                "rows": rows,
                "problems": problems,
                "unchecked": unchecked,
            },
            notes=[*notes, unchecked] if unchecked else notes,
            code=1 if problems else 0,
        )


def _lines(contract: Contract) -> Iterator[str]:
    for field in contract.fields:
        readers = f" · read by {', '.join(field.readers)}" if field.readers else ""
        yield f"{field.key} · {contract.state_of(field)}{readers}"
        yield f"  {field.semantics}"
        if field.shape is not None:
            yield f"  {json.dumps(field.shape, ensure_ascii=False)}"


class AddField(Command[AddedField]):
    """Adds a field to the contract."""

    DETAILS = """\
FILE has {key, required, readers, semantics, shape}. `semantics` says what the
field means, and `shape` is a JSON Schema. A field cannot be changed or removed
later, but a new one may name an earlier key that it `supersedes` or `retires`."""
    WRITES = True

    file: str = positional(
        "the field as JSON or YAML, or - for standard input", metavar="FILE", complete=FILES
    )

    def run(self) -> AddedField:
        text = self.context.read_file(self.file, payloads.MAX_BYTES)
        return add_field(self.context.root, payloads.parse_object(text, file_label(self.file)))

    def reply(self, added: AddedField) -> Reply:
        context, (field, path, notes) = self.context, added
        return Reply(
            [f"added {field.key}: {context.local_path(path)}"],
            lambda: {"root": context.root, "path": path, **field.model_dump(), "notes": notes},
            notes=[*notes, *added.warnings],
        )
