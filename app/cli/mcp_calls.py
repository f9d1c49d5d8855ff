"""What the tools of `ktw mcp` share: checking a call, and running it on a fresh index."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ..core.index.workspace import Workspace
from ..core.system.errors import BadInput
from ..core.system.text import shorten
from ..core.system.validation import faults_of
from . import output

_MAX_BYTES = 1_000_000
_SCHEMA_KEYS = ("type", "enum", "items")


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    DESCRIPTION: ClassVar[str]

    @field_validator("*")
    @classmethod
    def _is_text(cls, value: object) -> object:
        if any("\0" in one for one in (value if isinstance(value, list) else [str(value)])):
            raise ValueError("it holds a NUL character; leave that out")
        return value

    @classmethod
    def compact_schema(cls) -> dict[str, Any]:
        """Without the titles, defaults and nulls that pydantic adds."""
        schema = cls.model_json_schema()
        fields = {name: one.get("anyOf", [one])[0] for name, one in schema["properties"].items()}
        properties = {
            name: {key: one[key] for key in _SCHEMA_KEYS if key in one}
            for name, one in fields.items()
        }
        return {"type": "object", "properties": properties, "required": schema.get("required", [])}

    def run(self, workspace: Workspace) -> None:
        raise NotImplementedError


def call(
    tools: Mapping[str, type[Tool]],
    project: AbstractContextManager[Workspace],
    name: str,
    arguments: dict[str, Any],
) -> str:
    """What the command would print, with its notes after it."""
    if name not in tools:
        raise BadInput(f"unknown tool {shorten(name, 50)!r}; choose one of {', '.join(tools)}")
    if len(json.dumps(arguments, ensure_ascii=False).encode(errors="replace")) > _MAX_BYTES:
        raise BadInput(f"the arguments are over {_MAX_BYTES:,} bytes; send less")
    try:
        tool = tools[name].model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        unknown = f"unknown argument; {name} takes {', '.join(tools[name].model_fields)}"
        raise BadInput(shorten(faults_of(error, unknown_key=unknown), 500)) from None
    with output.collected() as lines, project as workspace, workspace.held():
        tool.run(workspace)
    return "\n".join(lines)
