"""The entry in a project's `.codex/config.toml`, which Codex reads once the folder is trusted."""

import json
import tomllib
from typing import Any

from . import blocks, server
from .blocks import Unusable

PATH = ".codex/config.toml"

_SERVERS = "mcp_servers"
_BLOCK = f"""\
# ktw:begin (managed by `ktw setup`)
[{_SERVERS}.{server.NAME}]
command = {json.dumps(server.SHARED_COMMAND[0])}
args = {json.dumps(server.SHARED_COMMAND[1:])}
env_vars = {json.dumps(server.VARIABLES)}
# ktw:end"""


def has_other_entry(text: str) -> bool:
    return server.NAME in _parsed(text)[_SERVERS] and not blocks.locate(text)


def added(text: str | None) -> str:
    """An entry that is there stays as it is: Codex itself writes settings into it."""
    is_marked = blocks.locate(text or "")
    if text and server.NAME in _parsed(text)[_SERVERS]:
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
    others[_SERVERS].pop(server.NAME, None)
    if _parsed(new or "") != others:
        raise Unusable(
            f"its ktw markers no longer hold just [{_SERVERS}.{server.NAME}]; remove that by hand"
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
