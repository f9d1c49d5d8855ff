"""The contract: the fields that a handoff has, and validating a handoff against them."""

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
_BROKEN_REFERENCE = "a $ref in its schema is unresolved or circular"


class ContractField(BaseModel):
    """The definition of one field of a handoff."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: int = Field(default=FORMAT, le=FORMAT)
    key: _Key
    required: StrictBool = False
    readers: _Readers = []
    semantics: str = Field(min_length=1)
    shape: dict[str, Any] | StrictBool | None = None
    """None only in a field that does nothing but retire another."""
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
    """Every field that was ever added, with any problems in their files."""

    fields: Sequence[ContractField]
    """Oldest first."""
    errors: Sequence[Problem] = ()
    """Edited, removed or unreadable files. No handoff is written while there is one."""
    duplicates: Sequence[Problem] = ()
    """Keys that two branches both added. The earlier one is used."""
    unchecked: str = ""
    """What a clone without all of its history cannot show."""

    @property
    def problems(self) -> list[Problem]:
        return [*self.errors, *self.duplicates]

    def ended_by(self, key: str) -> ContractField | None:
        return next((field for field in self.fields if key in field.ends), None)

    def state_of(self, field: ContractField) -> str:
        if ending := self.ended_by(field.key):
            return (
                f"{'superseded' if ending.supersedes == field.key else 'retired'} by {ending.key}"
            )
        if self.by_key.get(field.key) is not field:
            return "added twice"
        if field.shape is None:
            return f"retires {field.retires}"
        return "required" if field.required else "optional"

    @property
    def by_key(self) -> dict[str, ContractField]:
        first: dict[str, ContractField] = {}
        for field in self.fields:
            first.setdefault(field.key.lower(), field)
        return {field.key: field for field in first.values()}

    @property
    def active(self) -> list[ContractField]:
        """The fields that a new handoff should fill."""
        return [r for r in self.by_key.values() if r.shape is not None and not self.ended_by(r.key)]

    def faults(self, payload: dict[str, Any]) -> list[Fault]:
        missing = [field for field in self.active if field.required and field.key not in payload]
        faults = [Fault(field.key, f"is missing. {field.semantics}") for field in missing]
        for key, field in self.by_key.items():
            if key in payload and field.shape is not None:
                faults += _faults(key, field.shape, payload[key])
        return faults

    def warnings(self, payload: dict[str, Any]) -> list[str]:
        found = []
        for key in payload:
            if (field := self.by_key.get(key)) is None or field.shape is None:
                found.append(f"{key!r} is not a field of the contract; it is kept as given")
            elif self.ended_by(key):
                found.append(f"{key!r} is {self.state_of(field)}; it is kept as given")
        return found


def unknown_keywords(shape: object, path: str = "shape") -> Iterator[Fault]:
    """JSON Schema ignores an unknown keyword, and a field cannot be corrected later."""
    if not isinstance(shape, dict):
        return
    for keyword in shape:
        if keyword not in _KEYWORDS and not keyword.startswith(("$", "x-")):
            yield Fault(f"{path}.{keyword}", "is not a JSON Schema keyword, so it checks nothing")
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
        if missing := re.fullmatch(r"'(.*)' is a required property", error.message):
            yield Fault(f"{path}.{missing[1]}", "is missing")
        else:
            message = error.message.replace(shown := repr(error.instance), shorten(shown, 60))
            yield Fault(path, shorten(message, _MAX_MESSAGE))


def _path(key: str, steps: Sequence[str | int]) -> str:
    return key + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
