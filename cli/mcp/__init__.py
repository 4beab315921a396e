"""What the MCP server needs apart from its tools: the protocol, schemas and argument checks."""
