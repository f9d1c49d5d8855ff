"""Which instruction files Codex reads, and ktw's entry in its project config."""

import json
import os
import tomllib
from typing import Any

from ...system import files, git
from .. import blocks, mcp_server
from ..blocks import CannotEdit
from ..instructions import SHARED, InstructionFiles, present
from ..mcp_config import McpConfig

_PERSONAL = "AGENTS.override.md"
_MAX_BYTES = 32_768
_BOM_BYTES = 3
_SERVERS = "mcp_servers"
_BLOCK = f"""\
# ktw:begin (managed by `ktw setup`)
[{_SERVERS}.{mcp_server.NAME}]
command = {json.dumps(mcp_server.SHARED_COMMAND[0])}
args = {json.dumps(mcp_server.SHARED_COMMAND[1:])}
env_vars = {json.dumps(mcp_server.VARIABLES)}
# ktw:end"""


class CodexInstructions(InstructionFiles):
    """AGENTS.md, or the user's override of it, as far as they fit."""

    size_limit = "32 KiB"

    def replacement(self, root: str) -> str:
        return next(iter(present(root, _PERSONAL)), "")

    def byte_limit(self, root: str) -> int:
        """The files in the folders above the project are read first."""
        top = git.toplevel(root) or root
        above = [folder for folder in git.ancestors(root)[1:] if files.is_within(folder, top)]
        read = [os.path.join(f, name) for f in above for name in present(f, _PERSONAL, SHARED)[:1]]
        return _MAX_BYTES - _BOM_BYTES - sum(os.path.getsize(p) for p in read if os.path.exists(p))


class CodexMcpConfig(McpConfig):
    """A marked block of TOML, which Codex reads once the folder is trusted."""

    def has_other_entry(self, text: str) -> bool:
        return mcp_server.NAME in _parsed(text)[_SERVERS] and not blocks.locate(text)

    def added(self, text: str | None) -> str:
        """An entry that is there stays as it is: Codex itself writes settings into it."""
        is_marked = blocks.locate(text or "")
        if text and mcp_server.NAME in _parsed(text)[_SERVERS]:
            return text
        if is_marked:
            raise CannotEdit("its ktw markers hold no entry; remove the two lines")
        try:
            _parsed(new := blocks.added(text, _BLOCK))
        except CannotEdit:
            raise CannotEdit(
                f"{_SERVERS} is an inline table, which cannot be added to; write it as "
                f"[{_SERVERS}.NAME] tables"
            ) from None
        return new

    def removed(self, text: str) -> str | None:
        if (new := blocks.removed(text)) == text:
            return text
        others = _parsed(text)
        others[_SERVERS].pop(mcp_server.NAME, None)
        if _parsed(new or "") != others:
            raise CannotEdit(
                f"its ktw markers hold more than [{_SERVERS}.{mcp_server.NAME}]; remove it by hand"
            )
        return new


def _parsed(text: str) -> dict[str, Any]:
    try:
        config = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotEdit(f"not valid TOML ({error}); fix it") from None
    if not isinstance(config.setdefault(_SERVERS, {}), dict):
        raise CannotEdit(f"{_SERVERS} is not a table; fix it")
    return config
