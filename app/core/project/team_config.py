"""Validating the team's `.ktw/config.toml`."""

import posixpath
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..system.parsing import parse_toml
from ..system.validation import validate
from .project import MAX_COMMITS, IndexConfig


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
    max_commits: Annotated[int, Field(ge=1, le=MAX_COMMITS)] | None = None


class _TeamConfig(_Table):
    index: _Index = _Index()
    profiles: dict[str, object] = {}
    """Checked by its own reader."""


def parse_team_config(text: str, path: str) -> IndexConfig:
    index = validate(_TeamConfig, parse_toml(text, path), path).index
    return IndexConfig(**index.model_dump())
