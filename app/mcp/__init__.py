"""The MCP server: it offers commands to an agent as tools."""
