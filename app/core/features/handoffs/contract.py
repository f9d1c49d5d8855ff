"""The contract's rows, and what they make of a payload."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from jsonschema import Draft202012Validator, SchemaError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, model_validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from ...model.entry import Problem
from ...system.errors import Fault
from ...system.text import shorten
from ...system.versioned import FORMAT

_Key = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
_Readers = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
_KEYWORDS = {
    *Draft202012Validator.VALIDATORS,
    *("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
    *("then", "else", "minContains", "maxContains", "definitions"),
}
_MAX_MESSAGE = 200
_BROKEN_REFERENCE = "a $ref in its row leads nowhere, or in a circle"


class ContractField(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: int = Field(default=FORMAT, le=FORMAT)
    key: _Key
    required: StrictBool = False
    readers: _Readers = []
    semantics: str = Field(min_length=1)
    shape: dict[str, Any] | StrictBool | None = None
    """None only in a row that does nothing but retire another."""
    supersedes: _Key | None = None
    retires: _Key | None = None
    added_at: str = ""

    @model_validator(mode="after")
    def _is_usable(self) -> "ContractField":
        if self.shape is None and (self.required or not self.retires):
            raise ValueError("shape: give a JSON Schema, such as {type: string}")
        if self.shape is not None:
            _check_shape(self.shape)
        return self

    @property
    def ends(self) -> list[str]:
        return [key for key in (self.supersedes, self.retires) if key]


class Contract(NamedTuple):
    fields: Sequence[ContractField]
    """Oldest first."""
    errors: Sequence[Problem] = ()
    """Rows that are edited, removed or unreadable. No handoff is written while there is one."""
    duplicates: Sequence[Problem] = ()
    """Keys that two branches both added. The earlier row governs."""
    unchecked: str = ""
    """What a clone without all of its history cannot show."""

    @property
    def problems(self) -> list[Problem]:
        return [*self.errors, *self.duplicates]

    def ended_by(self, key: str) -> ContractField | None:
        return next((row for row in self.fields if key in row.ends), None)

    def state_of(self, row: ContractField) -> str:
        if ending := self.ended_by(row.key):
            return f"{'superseded' if ending.supersedes == row.key else 'retired'} by {ending.key}"
        if self.by_key.get(row.key) is not row:
            return "added twice"
        if row.shape is None:
            return f"retires {row.retires}"
        return "required" if row.required else "optional"

    @property
    def by_key(self) -> dict[str, ContractField]:
        first: dict[str, ContractField] = {}
        for row in self.fields:
            first.setdefault(row.key.lower(), row)
        return {row.key: row for row in first.values()}

    @property
    def active(self) -> list[ContractField]:
        """The rows that a new handoff should fill."""
        return [r for r in self.by_key.values() if r.shape is not None and not self.ended_by(r.key)]

    def faults(self, payload: dict[str, Any]) -> list[Fault]:
        missing = [row for row in self.active if row.required and row.key not in payload]
        faults = [Fault(row.key, f"is missing. {row.semantics}") for row in missing]
        for key, row in self.by_key.items():
            if key in payload and row.shape is not None:
                faults += _faults(key, row.shape, payload[key])
        return faults

    def warnings(self, payload: dict[str, Any]) -> list[str]:
        found = []
        for key in payload:
            if (row := self.by_key.get(key)) is None or row.shape is None:
                found.append(f"{key!r} has no row in the contract; it is kept as given")
            elif self.ended_by(key):
                found.append(f"{key!r} is {self.state_of(row)}; it is kept as given")
        return found


def unknown_keywords(shape: object, path: str = "shape") -> Iterator[Fault]:
    """JSON Schema passes over a keyword that it does not know, and a row cannot be mended."""
    if not isinstance(shape, dict):
        return
    for keyword in shape:
        if keyword not in _KEYWORDS and not keyword.startswith(("$", "x-")):
            yield Fault(
                f"{path}.{keyword}", "is no keyword of JSON Schema, and would check nothing"
            )
    yield from unknown_keywords(shape.get("items"), f"{path}.items")
    for name, inner in shape.get("properties", {}).items():
        yield from unknown_keywords(inner, f"{path}.properties.{name}")


def _validator(shape: dict[str, Any] | bool) -> Draft202012Validator:
    # With a registry of its own, jsonschema never fetches a $ref.
    return Draft202012Validator(
        shape, registry=Registry(), format_checker=Draft202012Validator.FORMAT_CHECKER
    )


def _check_shape(shape: dict[str, Any] | bool) -> None:
    try:
        Draft202012Validator.check_schema(shape)
    except SchemaError as error:
        where = _path("shape", error.absolute_path)
        raise ValueError(f"{where}: {shorten(error.message, _MAX_MESSAGE)}") from None
    if re.search(r'"\$(?:ref|dynamicRef)": "(?!#)', json.dumps(shape)):
        raise ValueError("shape: a $ref must stay within the shape, and so start with #")
    samples: list[object] = [None, 0, "", [None], {}]
    for sample in samples:
        for fault in _faults("shape", shape, sample):
            if fault.message == _BROKEN_REFERENCE:
                raise ValueError(f"shape: {_BROKEN_REFERENCE}")


def _faults(key: str, shape: dict[str, Any] | bool, value: Any) -> Iterator[Fault]:
    try:
        errors = list(_validator(shape).iter_errors(value))
    except (Unresolvable, RecursionError):
        yield Fault(key, _BROKEN_REFERENCE)
        return
    for error in errors:
        path = _path(key, error.absolute_path)
        missing = re.fullmatch(r"'(.*)' is a required property", error.message)
        if missing:
            yield Fault(f"{path}.{missing[1]}", "is missing")
        else:
            shown = shorten(repr(error.instance), 60)
            yield Fault(
                path, shorten(error.message.replace(repr(error.instance), shown), _MAX_MESSAGE)
            )


def _path(key: str, steps: Sequence[str | int]) -> str:
    return key + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
