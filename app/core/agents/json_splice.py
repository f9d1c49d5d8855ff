"""Adding to and removing from valid JSON text, so that no other text moves."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .blocks import newline_of

JsonPath = Sequence[str | int]

_TO_NEXT_TOKEN = re.compile(r"[^ \t\r\n,:]")
_INDENT = re.compile(r'[\r\n]([ \t]+)"')


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def inserted(text: str, path: JsonPath, addition: dict[str, Any] | list[Any]) -> str:
    """Adds members to the start of the object at `path`, or items to the end of the array.

    At an object's end they would add a comma to a line of the user's. In an array, order counts.
    """
    start, end = _span(text, path)
    indent = found[1] if (found := _INDENT.search(text)) else "  "
    whole = json.dumps(addition, indent=indent).replace("\n", newline_of(text) + indent * len(path))
    if not (members := _members(text, start)):
        return text[:start] + whole + text[end:]
    first, last = members[0].start, members[-1].end
    gap = text[start + 1 : first]
    written = (whole if gap.strip(" \t") else json.dumps(addition))[1:-1].strip()
    if isinstance(addition, list):
        return f"{text[:last]},{gap}{written}{text[last:]}"
    return f"{text[:first]}{written},{gap}{text[first:]}"


def deleted(text: str, path: JsonPath) -> str:
    start, end = _span(text, path[:-1])
    members = _members(text, start)
    if at := [member.key for member in members].index(path[-1]):
        return text[: members[at - 1].end] + text[members[at].end :]
    if members[1:]:
        return text[: members[0].start] + text[members[1].start :]
    return text[: start + 1] + text[end - 1 :]


def _span(text: str, path: JsonPath) -> tuple[int, int]:
    start, end = _next_token(text, 0), len(text.rstrip())
    for key in path:
        _, _, start, end = next(one for one in _members(text, start) if one.key == key)
    return start, end


def _members(text: str, bracket: int) -> list[_Member]:
    decode, members, end = json.JSONDecoder().raw_decode, list[_Member](), bracket + 1
    while text[start := _next_token(text, end)] not in "}]":
        key, key_end = decode(text, start) if text[bracket] == "{" else (len(members), start)
        _, end = decode(text, value_start := _next_token(text, key_end))
        members.append(_Member(key, start, value_start, end))
    return members


def _next_token(text: str, at: int) -> int:
    found = _TO_NEXT_TOKEN.search(text, at)
    assert found
    return found.start()
