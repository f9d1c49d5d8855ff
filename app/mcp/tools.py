"""Commands as MCP tools: their schemas, and running a call."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Annotated, Any, Literal

from mcp import types
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from ..commands.arguments import Argument
from ..commands.command import Command
from ..commands.context import Context
from ..commands.reply import Reply, plain
from ..commands.table import COMMANDS
from ..core.index.workspace import Workspace
from ..core.system.errors import BadInput
from ..core.system.text import printable, shorten
from ..core.system.validation import validate

TOOLS = {listed.tool: listed for listed in COMMANDS.values() if listed.tool}

_MAX_BYTES = 1_000_000
_MAX_ITEMS = 1_000
_SCHEMA_KEYS = ("type", "enum", "items")


class ToolContext(Context):
    """Gathers a call's lines and notes, in the order in which a shell would show them."""

    def __init__(self, workspace: Workspace, lines: list[str]) -> None:
        super().__init__(workspace.project.absolute(workspace.path_from_root(".")), workspace)
        self._lines = lines

    def show(self, reply: Reply) -> None:
        self._lines += map(plain, reply.lines)
        self._lines += map(note_line, [*reply.text_notes, *reply.notes])

    def note(self, message: str) -> None:
        self._lines.append(note_line(message))


def note_line(message: str) -> str:
    return f"ktw: {printable(message)}"


def described(name: str) -> types.Tool:
    """Codex asks before a tool that does not say that it only reads, or only adds."""
    command, schema = TOOLS[name].load(), _model(name).model_json_schema()
    # Without the titles, defaults and nulls that pydantic adds.
    fields = {key: one.get("anyOf", [one])[0] for key, one in schema["properties"].items()}
    short = {key: {k: one[k] for k in _SCHEMA_KEYS if k in one} for key, one in fields.items()}
    return types.Tool(
        name=name,
        description=command.TOOL.description,
        input_schema={
            "type": "object",
            "properties": short,
            "required": schema.get("required", []),
        },
        annotations=types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
        if command.WRITES
        else types.ToolAnnotations(read_only_hint=True),
    )


def call(
    name: str,
    arguments: dict[str, Any],
    enter: Callable[[list[str]], AbstractContextManager[Workspace]],
) -> str:
    """`enter` gives the workspace, and may add notes to the list of lines."""
    if name not in TOOLS:
        raise BadInput(f"unknown tool {shorten(name, 50)!r}; choose one of {', '.join(TOOLS)}")
    values = _checked(name, arguments)
    lines: list[str] = []
    with enter(lines) as workspace, workspace.held():
        command: Command[Any] = TOOLS[name].load()(ToolContext(workspace, lines), **values)
        command.context.show(command.reply(command.run()))
    return "\n".join(lines)


def _checked(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    if len(json.dumps(arguments, ensure_ascii=False).encode(errors="replace")) > _MAX_BYTES:
        raise BadInput(f"the arguments are over {_MAX_BYTES:,} bytes; send less")
    model = _model(name)
    required = {key for key, field in model.model_fields.items() if field.is_required()}
    # Models often fill the arguments that they do not need with null or an empty text.
    given = {k: v for k, v in arguments.items() if v is not None and (v != "" or k in required)}
    for key in given.keys() - required:
        if isinstance(given[key], list):
            given[key] = [one for one in given[key] if one != ""]
    unknown = f"unknown argument; {name} takes {', '.join(model.model_fields)}"
    return validate(model, given, unknown_key=unknown).model_dump(exclude_unset=True)


@cache
def _model(name: str) -> type[BaseModel]:
    command = TOOLS[name].load()
    declared, tool = command.arguments(), command.TOOL
    fields: dict[str, Any] = {
        key: _field(declared[key], key in tool.required or declared[key].is_required)
        for key in tool.arguments
    }
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields)


def _field(argument: Argument, is_required: bool) -> tuple[object, object]:
    kind: Any = argument.annotation
    if choices := argument.details.get("choices"):
        kind = Literal[tuple(choices)]
        kind = list[kind] if argument.is_list else kind
    elif argument.type is int:
        kind = Annotated[int, Field(ge=0, lt=10**9)]
    elif argument.is_list:
        kind = Annotated[kind, Field(min_length=int(is_required), max_length=_MAX_ITEMS)]
    parse = argument.details.get("parse")

    def checked(value: Any) -> object:
        if any("\0" in one for one in (value if isinstance(value, list) else [str(value)])):
            raise ValueError("it holds a NUL character; leave that out")
        return parse(value) if parse and isinstance(value, str) else value

    return Annotated[kind, AfterValidator(checked)], ... if is_required else None
