"""Making flags from an eval's settings, so that each setting is declared once."""

from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from ...core.features.evals.settings import LIMITS, RunSettings, is_path
from ..arguments import FILES, Argument, option

RUN_SECTION = "options of every run"


def flags_of(settings: type[RunSettings], default: str = "") -> dict[str, Argument]:
    """One for each field that was declared with `setting`. A flag that is not given is None.

    `default` replaces the fields' own defaults in the help.
    """
    fields = {name: one for name, one in settings.model_fields.items() if one.description}
    flags = {name: _flag(name, field, default or field.default) for name, field in fields.items()}
    types = {name: _flag_type(field) | None for name, field in fields.items()}
    # An argument learns its name and type from the class that holds it.
    type("Flags", (), {"__annotations__": types, **flags})
    return flags


def _flag(name: str, field: FieldInfo, default: object) -> Argument:
    flag: Argument = option(str(field.description) + f" (default: {default})" * bool(default))
    if field.title:
        flag.details["metavar"] = field.title
    if get_origin(value := _value_type(field)) is Literal:
        flag.details["choices"] = get_args(value)
    if is_path(field):
        flag.details["complete"] = FILES
    if name in RunSettings.model_fields:
        flag.details["section"] = "limits" if name in LIMITS else RUN_SECTION
    return flag


def _value_type(field: FieldInfo) -> Any:
    types = get_args(field.annotation)
    return types[0] if NoneType in types else field.annotation


def _flag_type(field: FieldInfo) -> Any:
    value = _value_type(field)
    return value if value in (bool, int, float, list[str]) else str
