"""Calling our MCP server through the SDK's own client."""

import anyio
from mcp import Client, StdioServerParameters

from tests.support.sandbox import PROGRAM


def with_client(home, use, *args, env=None):
    async def run():
        server = StdioServerParameters(
            command=str(PROGRAM),
            args=["--mcp", *args],
            env={**home.env, **(env or {})},
            cwd=home.project,
        )
        async with Client(server) as client:
            return await use(client)

    return anyio.run(run)
