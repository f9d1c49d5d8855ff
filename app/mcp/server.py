"""`ktw mcp`: the server."""

import threading
from functools import partial
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..commands.command import Command
from ..commands.reply import Reply
from ..core.agents import mcp_server
from ..core.project.project import locate
from ..core.system.errors import KtwError
from ..core.system.text import encodable, printable
from . import tools
from .roots import Projects, client_roots


class Serve(Command[None]):
    """Serves the tools until the client hangs up."""

    DETAILS = (
        "It speaks the Model Context Protocol over standard input and output.\n"
        f"tools: {', '.join(tools.TOOLS)}\n`ktw setup` tells agents to start it."
    )

    def run(self) -> None:
        locate(self.context.folder)
        projects = Projects(self.context.named_folder, self.context.note)
        threading.Thread(target=projects.warm, daemon=True).start()
        try:
            anyio.run(_serve, make_server(projects))
        except ExceptionGroup as group:
            # Its output is closed or full, which ends it as it does any other command.
            if fault := next((one for one in group.exceptions if isinstance(one, OSError)), None):
                raise fault from None
            raise

    def reply(self, result: None) -> Reply:
        return Reply()


def make_server(projects: Projects) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(tools.described, tools.TOOLS)))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            roots = await client_roots(context, params)
            if isinstance(roots, types.InputRequiredResult):
                return roots
            text = await anyio.to_thread.run_sync(
                tools.call, params.name, params.arguments or {}, partial(projects.entered, roots)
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


def _result(text: str, *, is_error: bool) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=encodable(text))], is_error=is_error
    )
