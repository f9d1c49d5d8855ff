"""`ktw mcp`"""

import contextlib
import threading
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..core.errors import KtwError
from ..core.repo.project import locate
from ..core.text import encodable, printable
from ..core.wiring import server
from ..core.workspace import Workspace
from .arguments import Parser
from .formats import open_workspace
from .mcp_calls import call
from .mcp_tools import TOOLS


def run(arguments: list[str]) -> int:
    parser = Parser(
        "mcp",
        "Serve the commands to an agent, by the Model Context Protocol over stdio.",
        f"tools: {', '.join(TOOLS)}\n`ktw setup` tells agents to start it.",
    )
    options = parser.parse_args(arguments)
    locate(options.folder)
    workspace = open_workspace(options.folder)
    threading.Thread(target=_warm, args=[workspace], daemon=True).start()
    try:
        anyio.run(_serve, make_server(workspace))
    except ExceptionGroup as group:
        # Its output is closed or full, which ends it as it does any other command.
        if fault := next((one for one in group.exceptions if isinstance(one, OSError)), None):
            raise fault from None
        raise
    return 0


def make_server(workspace: Workspace) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, TOOLS)))

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text = await anyio.to_thread.run_sync(
                call, TOOLS, workspace, params.name, params.arguments or {}
            )
        except (KtwError, OSError) as error:
            return _result(printable(str(error)), is_error=True)
        return _result(text, is_error=False)

    return Server(
        server.NAME, version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _warm(workspace: Workspace) -> None:
    """A fault is left for the first call to report, so the server outlives a broken config."""
    with contextlib.suppress(KtwError, OSError):
        workspace.refresh()


async def _serve(mcp: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await mcp.run(incoming, outgoing, mcp.create_initialization_options())


def _described(name: str) -> types.Tool:
    """Codex asks before a tool that does not say that it only reads, or only adds."""
    tool = TOOLS[name]
    hints = (
        types.ToolAnnotations(read_only_hint=True)
        if name in server.READING_TOOLS
        else types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    )
    return types.Tool(
        name=name,
        description=tool.DESCRIPTION,
        input_schema=tool.compact_schema(),
        annotations=hints,
    )


def _result(text: str, *, is_error: bool) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=encodable(text))], is_error=is_error
    )
