"""The command line and the MCP server. They wire the rest together, and hold no rules."""
