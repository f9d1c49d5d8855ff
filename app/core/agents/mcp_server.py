"""The name and commands by which an agent starts `ktw mcp`."""

import sys

NAME = "ktw"
READING_TOOLS = ("find", "show", "graph", "why", "gate", "check", "brief")
SHARED_COMMAND = ("ktw", "mcp")
"""For files that are committed, so it has no path."""
OWN_COMMAND = (sys.executable, "-P", "-m", "ktw_tui", "mcp")
"""This installation, which need not be on the agent's PATH."""
VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "KTW_RUNTIME_DIR")
"""Those that the server needs, for an agent that passes on only the ones that it is given."""


def entry(command: tuple[str, ...]) -> dict[str, object]:
    """The server as agents' configs describe one."""
    return {"command": command[0], "args": list(command[1:])}
