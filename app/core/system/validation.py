"""Checking a value or a JSON text against a pydantic shape, with the error as one line."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from . import conflicts
from .errors import Invalid
from .text import shorten

_T = TypeVar("_T")
_MAX_REASON = 500
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def validate(
    shape: type[_T], value: object, source: object = "", *, fix: str = "", unknown_key: str = ""
) -> _T:
    """Raises Invalid, as "source: key: reason; fix". An unknown key lists the valid ones."""
    try:
        return cast(_T, _adapter(shape).validate_python(value))
    except ValidationError as error:
        raise Invalid(source, _faults_of(error, shape, unknown_key=unknown_key), fix) from None


def validate_json(shape: type[_T], text: str | bytes, source: object = "", *, fix: str = "") -> _T:
    """As `validate`. A merge conflict is named as such."""
    try:
        return cast(_T, _adapter(shape).validate_json(text))
    except ValidationError as error:
        conflict = isinstance(text, str) and conflicts.error_message(text)
        raise Invalid(source, conflict or _faults_of(error, shape), fix) from None


def _faults_of(error: ValidationError, shape: object = None, *, unknown_key: str = "") -> str:
    faults = []
    for fault in error.errors():
        if (fault["loc"], fault["type"]) == (("format",), "less_than_equal"):
            return "it was saved by a newer ktw; upgrade"
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            message = unknown_key or _unknown_key(shape, fault["loc"][:-1])
        faults.append(": ".join(filter(None, [".".join(map(str, fault["loc"])), message])))
    return shorten("; ".join(faults), _MAX_REASON)


def _unknown_key(shape: object, table: tuple[int | str, ...]) -> str:
    for name in table:
        field = getattr(shape, "model_fields", {}).get(name)
        shape = field and field.annotation
    keys = ", ".join(getattr(shape, "model_fields", ()))
    return f"unknown key; the valid keys are {keys}" if keys else "unknown key"
