"""Serving tools over standard input and output, in every version of MCP.

zeromcp reads and writes the messages, and agrees on a version with clients that shake hands. This
module adds the stateless version, which has no handshake and which zeromcp does not speak yet.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from zeromcp import McpServer
from zeromcp.jsonrpc import JsonRpcException, JsonRpcNoResponse

from agent_board.cli.mcp.tools import Json

_STATELESS = "2026-07-28"
_UNSUPPORTED_VERSION = -32022
_CAPABILITIES: Json = {"tools": {}}
_NOT_CACHED = {"cacheScope": "private", "ttlMs": 0}
_MAX_CALLS = 40


class Connection:
    """`call` takes a tool's name, its arguments and the request's `_meta`, and may block.

    Each request says for itself whether it is stateless. That suits Copilot, which goes on with
    `initialize` when it tires of waiting for the answer to `server/discover`.
    """

    def __init__(
        self, name: str, version: str, tools: list[Json], call: Callable[[str, Json, Json], Json]
    ) -> None:
        self._server = McpServer(name, version)
        self._info = {"name": name, "version": version}
        self._tools, self._call = tools, call
        self._awaited: set[object] = set()
        # Not asyncio's own threads: they are few, and zeromcp needs one to read its input.
        self._threads = ThreadPoolExecutor(_MAX_CALLS)
        register = self._server.registry.method
        register(self._initialize, "initialize")
        register(self._discover, "server/discover")
        register(self._list_tools, "tools/list")
        register(self._call_tool, "tools/call")
        register(self._cancel, "notifications/cancelled")

    def serve(self) -> None:
        """Until the input ends and the calls in hand are answered."""
        asyncio.run(self._server.stdio_async())

    # zeromcp fills these parameters from the request, so they have the protocol's names.

    async def _initialize(
        self,
        protocolVersion: str,  # noqa: N803
        capabilities: Json,
        clientInfo: Json,  # noqa: N803
        _meta: Json | None = None,
    ) -> Json:
        """zeromcp's own answer offers resources and prompts, which clients would then ask for."""
        agreed = self._server.context.protocol_version
        return {"protocolVersion": agreed, "capabilities": _CAPABILITIES, "serverInfo": self._info}

    async def _discover(self, _meta: Json) -> Json:
        offer = {"supportedVersions": [_STATELESS], "capabilities": _CAPABILITIES}
        return offer | self._envelope(_meta, _NOT_CACHED)

    async def _list_tools(self, cursor: str | None = None, _meta: Json | None = None) -> Json:
        return {"tools": self._tools} | self._envelope(_meta, _NOT_CACHED)

    async def _call_tool(
        self, name: str, arguments: Json | None = None, _meta: Json | None = None
    ) -> Json:
        """In a thread: Codex's daemon has one server, and a slow `bd` must not hold up the rest."""
        envelope, request = self._envelope(_meta, {}), self._server.context.request_id
        self._awaited.add(request)
        try:
            running = self._threads.submit(self._call, name, arguments or {}, _meta or {})
            result = await asyncio.wrap_future(running)
            if request not in self._awaited:
                raise JsonRpcNoResponse
            return result | envelope
        finally:
            self._awaited.discard(request)

    async def _cancel(
        self,
        requestId: int | str,  # noqa: N803
        reason: str | None = None,
        _meta: Json | None = None,
    ) -> None:
        """The tool runs to its end, so that it leaves nothing half done, but is not answered."""
        self._awaited.discard(requestId)

    def _envelope(self, meta: Json | None, caching: Json) -> Json:
        """What a result must also say if its request was stateless."""
        requested = (meta or {}).get("io.modelcontextprotocol/protocolVersion")
        if requested is None:
            return {}
        if requested != _STATELESS:
            versions = {"supported": [_STATELESS], "requested": requested}
            raise JsonRpcException(_UNSUPPORTED_VERSION, "Unsupported protocol version", versions)
        about = {"io.modelcontextprotocol/serverInfo": self._info}
        return {"resultType": "complete", "_meta": about, **caching}
