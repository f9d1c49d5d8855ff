"""The team's `.ktw/config.toml`."""

import posixpath
import tomllib
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from ..system.errors import BadInput
from ..system.validation import faults_of
from .project import IndexConfig


def _inside_repository(pattern: str) -> str:
    if pattern.startswith(("/", "~")) or ".." in pattern.split("/"):
        raise ValueError(f"{pattern!r} is outside the repository; give a path from its root")
    pattern = posixpath.normpath(pattern)
    return "*" if pattern == "." else pattern


_Patterns = list[Annotated[str, AfterValidator(_inside_repository)]]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Index(_Table):
    notes: _Patterns | None = None
    adr: _Patterns = []
    exclude: _Patterns = []
    include: _Patterns = []
    comments: bool = True
    commits: bool = True


class _TeamConfig(_Table):
    index: _Index = _Index()
    profiles: dict[str, object] = {}
    """Checked by its own reader."""


def parse_team_config(text: str, path: str) -> IndexConfig:
    try:
        index = _TeamConfig.model_validate(tomllib.loads(text)).index
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except ValidationError as error:
        unknown = f"unknown key; beside [profiles], [index] takes {', '.join(_Index.model_fields)}"
        raise BadInput(f"{path}: {faults_of(error, unknown_key=unknown)}") from None
    except ValueError as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from None
    return IndexConfig(**index.model_dump())
