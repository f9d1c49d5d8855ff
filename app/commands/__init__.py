"""Each use case once. The command line, the MCP server and the panes call these."""
