"""The YAML or TOML block at the top of a Markdown file."""

import re
from typing import NamedTuple

_YAML = re.compile(r"\n*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_TOML = re.compile(r"\n*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.S | re.M)
_YAML_KEY = re.compile(r"^[\w-]+:", re.M)
_OPENING = re.compile(r"\n*(?:---[ \t]*\n[\w-]+:|\+\+\+[ \t]*\n)")
_PLAIN_FIELD = r"""(\w[\w-]{0,99}): +(\w(?:[^:#]|:(?=\S))*+|"[^"\\]*"|'[^']*') *"""
_MAX_CHARACTERS = 100_000


class FrontMatter(NamedTuple):
    """The parsed fields of a front matter block."""

    fields: dict[str, list[str]]
    """Names are in lower case, with spaces for `-` and `_`."""
    body_start: int
    """The number of lines that it takes."""
    problems: list[tuple[int, str]]


def front_matter_lines(text: str) -> int:
    """The number of lines that it takes, found without parsing it."""
    match = _find(text)
    return match[0].count("\n") + 1 if match else 0


def front_matter_title(text: str) -> str:
    """The `title` field. A parser is imported only for more than plain `name: value` lines."""
    match = _find(text)
    if not match or "title" not in match[1].lower():
        return ""
    fields = [re.fullmatch(_PLAIN_FIELD, line) for line in match[1].split("\n") if line]
    if match.re is _YAML and all(field and field[0].isprintable() for field in fields):
        titles = [field[2].strip() for field in fields if field and field[1].lower() == "title"]
        if len(titles) == 1:
            return _line(titles[0][1:-1] if titles[0][0] in "\"'" else titles[0])
    return _loaded(match).fields.get("title", [""])[0]


def read_front_matter(text: str) -> FrontMatter:
    if match := _find(text):
        return _loaded(match)
    if len(text) > _MAX_CHARACTERS and _OPENING.match(text):
        reason = f"front matter does not end within {_MAX_CHARACTERS:,} characters, so it is prose"
        return FrontMatter({}, 0, [(1, reason)])
    return FrontMatter({}, 0, [])


def _find(text: str) -> re.Match[str] | None:
    match = _YAML.match(text, 0, _MAX_CHARACTERS)
    if match and (_YAML_KEY.search(match[1]) or not match[1].strip()):
        return match
    return _TOML.match(text, 0, _MAX_CHARACTERS)


def _loaded(match: re.Match[str]) -> FrontMatter:
    syntax = "YAML" if match.re is _YAML else "TOML"
    fields = loaded_fields(match[1], syntax)
    reason = f"front matter is not valid {syntax}, so its fields are not read"
    return FrontMatter(fields or {}, match[0].count("\n") + 1, [(1, reason)] * (fields is None))


def loaded_fields(text: str, syntax: str) -> dict[str, list[str]] | None:
    """As `FrontMatter.fields`, from "YAML", "TOML" or "JSON". None if it is not valid."""
    import json
    import tomllib
    from datetime import date

    import yaml

    try:
        if syntax == "YAML":
            loaded = yaml.load(text, yaml.BaseLoader)
        else:
            loaded = tomllib.loads(text) if syntax == "TOML" else json.loads(text)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    fields = {}
    for key, value in loaded.items() if isinstance(loaded, dict) else ():
        values = [_wiki_link(v) for v in value] if isinstance(value, list) else [value]
        if lines := [
            line for v in values if isinstance(v, str | int | date) and (line := _line(v))
        ]:
            fields[re.sub("[-_]", " ", str(key).lower())] = lines
    return fields


def _wiki_link(item: object) -> object:
    """Without quotes, YAML takes `[[name]]` for a list in a list."""
    for _ in range(2):
        if isinstance(item, list) and len(item) == 1 and isinstance(item := item[0], str):
            return f"[[{item}]]"
    return item


def _line(value: object) -> str:
    # YAML leaves JSON's escaped surrogate pairs as two halves, which SQLite refuses.
    return " ".join(
        str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").split()
    )
