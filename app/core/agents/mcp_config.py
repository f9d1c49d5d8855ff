"""ktw's entry in the project file that lists an agent's MCP servers."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from . import mcp_server
from .blocks import CannotEdit, newline_of

_SERVERS = "mcpServers"
_ENTRY = mcp_server.entry(mcp_server.SHARED_COMMAND)
_TO_NEXT_TOKEN = re.compile(r"[^ \t\r\n,:]")
_INDENT = re.compile(r'[\r\n]([ \t]+)"')


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


class McpConfig(ABC):
    """A project's file of MCP servers. Text that cannot be edited raises CannotEdit."""

    def __init__(self, path: str) -> None:
        self.path = path

    @abstractmethod
    def added(self, text: str | None) -> str:
        """With ktw's entry. None stands for no file."""

    @abstractmethod
    def removed(self, text: str) -> str | None:
        """Without ktw's entry. None if nothing else is left."""

    @abstractmethod
    def has_other_entry(self, text: str) -> bool:
        """Whether the user has a server of their own under ktw's name."""


class JsonMcpConfig(McpConfig):
    """JSON with an `mcpServers` object. The entry is spliced in, so that no other text moves."""

    def has_other_entry(self, text: str) -> bool:
        return bool(_document(text).get(_SERVERS, {}).get(mcp_server.NAME, _ENTRY) != _ENTRY)

    def added(self, text: str | None) -> str:
        if mcp_server.NAME in _document(text or "").get(_SERVERS, {}):
            return text or ""
        text = text if text and text.strip() else "{}\n"
        top = text.index("{")
        if servers := _named(text, top, _SERVERS):
            return _inserted(text, servers.value_start, {mcp_server.NAME: _ENTRY}, depth=1)
        return _inserted(text, top, {_SERVERS: {mcp_server.NAME: _ENTRY}}, depth=0)

    def removed(self, text: str) -> str | None:
        document = _document(text)
        if document.get(_SERVERS, {}).get(mcp_server.NAME) != _ENTRY:
            return text
        if document == {_SERVERS: {mcp_server.NAME: _ENTRY}}:
            return None
        servers = _named(text, text.index("{"), _SERVERS)
        assert servers
        members = _members(text, servers.value_start)
        at = [member.key for member in members].index(mcp_server.NAME)
        if at:
            return text[: members[at - 1].end] + text[members[at].end :]
        if members[1:]:
            return text[: members[0].start] + text[members[1].start :]
        return text[: servers.value_start] + "{}" + text[servers.end :]


def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text, object_pairs_hook=_unique) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise CannotEdit(f"not valid JSON ({error}); fix it") from None
    if not (isinstance(document, dict) and isinstance(document.get(_SERVERS, {}), dict)):
        raise CannotEdit(f'not of the form {{"{_SERVERS}": {{...}}}}; fix it')
    return document


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key in (_SERVERS, mcp_server.NAME):
        if sum(name == key for name, _ in pairs) > 1:
            raise CannotEdit(f"the key {key!r} is given twice; keep one")
    return dict(pairs)


def _members(text: str, brace: int) -> list[_Member]:
    """The members of the object that opens at `brace`, in JSON that is known to be valid."""

    def next_token(at: int) -> int:
        found = _TO_NEXT_TOKEN.search(text, at)
        assert found
        return found.start()

    decode, members, end = json.JSONDecoder().raw_decode, [], brace + 1
    while text[start := next_token(end)] != "}":
        key, key_end = decode(text, start)
        _, end = decode(text, value_start := next_token(key_end))
        members.append(_Member(key, start, value_start, end))
    return members


def _named(text: str, brace: int, key: str) -> _Member | None:
    return next((member for member in _members(text, brace) if member.key == key), None)


def _inserted(text: str, brace: int, member: dict[str, Any], *, depth: int) -> str:
    """As the first member, since a last one would add a comma to a line of the user's."""
    indent = found[1] if (found := _INDENT.search(text)) else "  "
    whole = json.dumps(member, indent=indent).replace("\n", newline_of(text) + indent * depth)
    if not (members := _members(text, brace)):
        return text[:brace] + whole + text[text.index("}", brace) + 1 :]
    first = members[0].start
    gap = text[brace + 1 : first]
    written = whole if gap.strip(" \t") else json.dumps(member)
    return f"{text[:first]}{written[1:-1].strip()},{gap}{text[first:]}"
