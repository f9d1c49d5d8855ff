"""ktw's entry in the project file that lists an agent's MCP servers."""

import json
from abc import ABC, abstractmethod
from typing import Any

from . import json_splice, mcp_server
from .blocks import CannotEdit

_SERVERS = "mcpServers"
_ENTRY = mcp_server.entry(mcp_server.SHARED_COMMAND)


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
        if _SERVERS in _document(text):
            return json_splice.inserted(text, [_SERVERS], {mcp_server.NAME: _ENTRY})
        return json_splice.inserted(text, [], {_SERVERS: {mcp_server.NAME: _ENTRY}})

    def removed(self, text: str) -> str | None:
        document = _document(text)
        if document.get(_SERVERS, {}).get(mcp_server.NAME) != _ENTRY:
            return text
        if document == {_SERVERS: {mcp_server.NAME: _ENTRY}}:
            return None
        return json_splice.deleted(text, [_SERVERS, mcp_server.NAME])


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
