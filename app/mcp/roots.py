"""Asking an MCP client where it works, and running a call in that project."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from ..core.agents.table import all_agents
from ..core.features.stale.marks import MarkedWorkspace
from ..core.index.workspace import Workspace
from ..core.project.project import is_project
from ..core.project.roots import choose
from ..core.system import notices
from ..core.system.errors import BadInput, KtwError
from .tools import note_line

_KEY = "roots"
_TIMEOUT_SECONDS = 10
_OPEN_PROJECTS = 4


class Projects:
    """The projects that one server has opened."""

    def __init__(self, named: str | None, log: Callable[[str], None] = lambda _: None) -> None:
        self._launched_in = os.getcwd()
        self._start, self._is_named = os.path.realpath(named or "."), named is not None
        self._open = lru_cache(maxsize=_OPEN_PROJECTS)(MarkedWorkspace)
        self._lock = threading.Lock()
        self._log, self._call = log, threading.local()
        notices.listen(self._notice)

    def _notice(self, message: str) -> None:
        """Logged at once, and also given to the agent whose call it is about."""
        self._log(message)
        getattr(self._call, "lines", []).append(note_line(message))

    def warm(self) -> None:
        """A fault is left for the first call to report, so the server outlives a broken config."""
        with contextlib.suppress(KtwError, OSError):
            if is_project(self._start):
                with self._lock:
                    workspace = self._open(self._start)
                workspace.refresh()

    @contextlib.contextmanager
    def entered(self, roots: Sequence[str] | None, lines: list[str]) -> Iterator[Workspace]:
        """One call at a time. None stands for roots that the client has, but did not give."""
        with self._lock:
            self._call.lines = lines
            folder, others = choose(self._start, roots or (), is_named=self._is_named)
            # Paths are printed from the current folder, and must open from the agent's.
            is_as_launched = folder == self._start and os.path.isdir(self._launched_in)
            os.chdir(self._launched_in if is_as_launched else folder)
            yield self._open(folder)
            if roots is None:
                lines.append(
                    note_line(f"the client did not give its roots, so this is about {folder}")
                )
            elif others:
                lines.append(note_line(f"this is about {folder} only, not {', '.join(others)}"))


async def client_roots(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> list[str] | types.InputRequiredResult | None:
    """Asked at every call: Claude Code enters a worktree without announcing a change of roots."""
    capabilities = context.session.client_capabilities
    if not (capabilities and capabilities.roots):
        meta = dict(context.meta or {})
        return _checked([folder for agent in all_agents() for folder in agent.mcp_roots(meta)])
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        try:
            return _folders(
                await context.session.send_request(
                    types.ListRootsRequest(), types.ListRootsResult, _TIMEOUT_SECONDS
                )
            )
        except (MCPError, ValidationError):
            return None
    if params.input_responses is None:
        return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
    listed = params.input_responses.get(_KEY)
    return _folders(listed) if isinstance(listed, types.ListRootsResult) else None


def _folders(listed: types.ListRootsResult) -> list[str]:
    paths = [urlsplit(str(root.uri)).path for root in listed.roots]
    return _checked([unquote(path, errors="surrogateescape") for path in paths])


def _checked(paths: list[str]) -> list[str]:
    if any("\0" in path or not os.path.isabs(path) for path in paths):
        raise BadInput("the client named a root that is not an absolute path; fix its settings")
    return paths
