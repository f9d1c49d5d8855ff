"""The entry in a project's `.codex/config.toml`, which Codex reads once the folder is trusted."""

import json
import tomllib
from typing import Any

from ...agents import blocks, mcp_server
from ...agents.blocks import Unusable

PATH = ".codex/config.toml"

_SERVERS = "mcp_servers"
_BLOCK = f"""\
# ktw:begin (managed by `ktw setup`)
[{_SERVERS}.{mcp_server.NAME}]
command = {json.dumps(mcp_server.SHARED_COMMAND[0])}
args = {json.dumps(mcp_server.SHARED_COMMAND[1:])}
env_vars = {json.dumps(mcp_server.VARIABLES)}
# ktw:end"""


def has_other_entry(text: str) -> bool:
    return mcp_server.NAME in _parsed(text)[_SERVERS] and not blocks.locate(text)


def added(text: str | None) -> str:
    """An entry that is there stays as it is: Codex itself writes settings into it."""
    is_marked = blocks.locate(text or "")
    if text and mcp_server.NAME in _parsed(text)[_SERVERS]:
        return text
    if is_marked:
        raise Unusable("its ktw markers hold no entry; remove the two lines")
    try:
        _parsed(new := blocks.added(text, _BLOCK))
    except Unusable:
        raise Unusable(
            f"{_SERVERS} is an inline table, which takes no more; write it as "
            f"[{_SERVERS}.NAME] tables"
        ) from None
    return new


def removed(text: str) -> str | None:
    if (new := blocks.removed(text)) == text:
        return text
    others = _parsed(text)
    others[_SERVERS].pop(mcp_server.NAME, None)
    if _parsed(new or "") != others:
        raise Unusable(
            f"its ktw markers hold more than [{_SERVERS}.{mcp_server.NAME}]; remove that by hand"
        )
    return new


def _parsed(text: str) -> dict[str, Any]:
    try:
        config = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unusable(f"not valid TOML ({error}); mend it") from None
    if not isinstance(config.setdefault(_SERVERS, {}), dict):
        raise Unusable(f"{_SERVERS} is not a table; mend it")
    return config
