"""What all of our MCP tools share."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from agent_board.board.core.errors import BoardError, reason_of

P = ParamSpec("P")
R = TypeVar("R")
_UPGRADED = "agent-board was upgraded while this server ran; the person must reconnect it"


def tool(
    server: MCPServer[Any], *, read_only: bool = False
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Register a tool, with the annotations for which Codex asks no approval."""

    def register(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def explained(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                return function(*args, **kwargs)
            except (BoardError, OSError) as error:
                raise ToolError(reason_of(error)) from None  # The SDK hides any other error's text.
            except ImportError:
                raise ToolError(_UPGRADED) from None

        hints = ToolAnnotations(
            read_only_hint=read_only, destructive_hint=False, open_world_hint=False
        )
        server.tool(annotations=hints)(explained)
        return function

    return register
