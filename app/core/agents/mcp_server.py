"""What an agent must be told to start `ktw mcp`."""

import sys

NAME = "ktw"
READING_TOOLS = ("find", "show", "graph", "why", "gate", "check", "brief")
SHARED_COMMAND = ("ktw", "mcp")
"""For files that are committed, so it has no path."""
OWN_COMMAND = (sys.executable, "-P", "-m", "ktw_tui", "mcp")
"""This very installation, which need not be on the agent's PATH."""
# Codex hands a server little more than HOME and PATH, unless it is given the names.
VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "KTW_RUNTIME_DIR")
