"""`ktw mcp`"""

import threading
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..core.agents import mcp_server
from ..core.project.project import locate
from ..core.system.errors import KtwError
from ..core.system.text import encodable, printable
from .arguments import Parser
from .mcp_calls import call
from .mcp_roots import Projects, client_roots
from .mcp_tools import TOOLS


def run(arguments: list[str]) -> int:
    parser = Parser(
        "mcp",
        "Serve the commands to an agent, by the Model Context Protocol over stdio.",
        f"tools: {', '.join(TOOLS)}\n`ktw setup` tells agents to start it.",
    )
    parser.set_defaults(folder=None)
    options = parser.parse_args(arguments)
    locate(options.folder or ".")
    projects = Projects(options.folder)
    threading.Thread(target=projects.warm, daemon=True).start()
    try:
        anyio.run(_serve, make_server(projects))
    except ExceptionGroup as group:
        # Its output is closed or full, which ends it as it does any other command.
        if fault := next((one for one in group.exceptions if isinstance(one, OSError)), None):
            raise fault from None
        raise
    return 0


def make_server(projects: Projects) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, TOOLS)))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            roots = await client_roots(context, params)
            if isinstance(roots, types.InputRequiredResult):
                return roots
            text = await anyio.to_thread.run_sync(
                call, TOOLS, projects.entered(roots), params.name, params.arguments or {}
            )
        except (KtwError, OSError) as error:
            return _result(printable(str(error)), is_error=True)
        return _result(text, is_error=False)

    return Server(
        mcp_server.NAME, version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )


async def _serve(mcp: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await mcp.run(incoming, outgoing, mcp.create_initialization_options())


def _described(name: str) -> types.Tool:
    """Codex asks before a tool that does not say that it only reads, or only adds."""
    tool = TOOLS[name]
    hints = (
        types.ToolAnnotations(read_only_hint=True)
        if name in mcp_server.READING_TOOLS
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
