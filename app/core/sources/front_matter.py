"""The YAML or TOML block at the top of a Markdown file."""

import re
import tomllib
from collections.abc import Callable
from typing import NamedTuple

import yaml

_YAML = re.compile(r"\n*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_TOML = re.compile(r"\n*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.S | re.M)
_YAML_KEY = re.compile(r"^[\w-]+:", re.M)
_OPENING = re.compile(r"\n*(?:---[ \t]*\n[\w-]+:|\+\+\+[ \t]*\n)")
_MAX_CHARACTERS = 100_000


class FrontMatter(NamedTuple):
    fields: dict[str, list[str]]
    """Names are in lower case, with spaces for `-` and `_`."""
    body_start: int
    """The number of lines that it takes."""
    problems: list[tuple[int, str]]


def read_front_matter(text: str) -> FrontMatter:
    match = _YAML.match(text, 0, _MAX_CHARACTERS)
    if match and (_YAML_KEY.search(match[1]) or not match[1].strip()):
        return _loaded(match, "YAML", lambda part: yaml.load(part, yaml.BaseLoader))
    if match := _TOML.match(text, 0, _MAX_CHARACTERS):
        return _loaded(match, "TOML", tomllib.loads)
    if len(text) > _MAX_CHARACTERS and _OPENING.match(text):
        reason = f"front matter does not end within {_MAX_CHARACTERS:,} characters, so it is prose"
        return FrontMatter({}, 0, [(1, reason)])
    return FrontMatter({}, 0, [])


def _loaded(match: re.Match[str], syntax: str, load: Callable[[str], object]) -> FrontMatter:
    body_start = match[0].count("\n") + 1
    try:
        loaded = load(match[1])
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        reason = f"front matter is not valid {syntax}, so its fields are not read"
        return FrontMatter({}, body_start, [(1, reason)])
    fields = {}
    for key, value in loaded.items() if isinstance(loaded, dict) else ():
        values = value if isinstance(value, list) else [value]
        if strings := [line for v in values if isinstance(v, str | int) and (line := _line(v))]:
            fields[re.sub("[-_]", " ", str(key).lower())] = strings
    return FrontMatter(fields, body_start, [])


def _line(value: str | int) -> str:
    # YAML leaves JSON's escaped surrogate pairs as two halves, which SQLite refuses.
    return " ".join(
        str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").split()
    )
