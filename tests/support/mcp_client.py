"""Calling our MCP server through the SDK's own client, or message by message."""

import json
import subprocess
from contextlib import contextmanager

import anyio
from mcp import Client, StdioServerParameters

from tests.support.sandbox import PROGRAM


def with_client(home, use, *args, env=None, mode="auto"):
    async def run():
        server = StdioServerParameters(
            command=str(PROGRAM),
            args=["--mcp", *args],
            env={**home.env, **(env or {})},
            cwd=home.project,
        )
        async with Client(server, mode=mode) as client:
            return await use(client)

    return anyio.run(run)


class Server(subprocess.Popen):
    def send(self, method, params=None, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **fields}
        print(json.dumps(message), file=self.stdin, flush=True)

    def ask(self, method, params=None):
        self.send(method, params, id="asked")
        answer = json.loads(self.stdout.readline())
        assert answer["id"] == "asked"
        return answer.get("result", answer.get("error"))

    def call(self, tool, **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})


@contextmanager
def started_server(home, env=None, stderr=None, command=(PROGRAM, "--mcp")):
    """Afterwards its input is closed, and it must leave without another word."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr, "text": True}
    environment = {**home.env, **(env or {})}
    with Server(command, env=environment, cwd=home.project, **pipes) as server:
        yield server
        assert (server.communicate()[0], server.returncode) == ("", 0)
