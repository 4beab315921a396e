"""The lifecycle's MCP tools. They run outside the agent's sandbox, so they run nothing but `bd`."""

from collections.abc import Callable
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field

from agent_board.board.core.errors import BoardError
from agent_board.board.core.shapes import Session
from agent_board.board.system.paths import Paths
from agent_board.cli.mcp_tools import tool
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.engine import Engine
from agent_board.lifecycle.posting import Driver
from agent_board.lifecycle.rules.targets import Intent


def register(
    server: MCPServer[Any], paths: Paths, caller: Callable[[Context[Any, Any]], Session]
) -> None:
    def engine(ctx: Context[Any, Any]) -> Engine:
        """The workspace is the calling session's, and never an argument."""
        session = caller(ctx)
        if not session["cwd"]:
            raise BoardError("this session's folder is not known; use `agent-board lifecycle`")
        return Engine(paths, Beads(session["cwd"]), Driver(session["agent"], session["id"]))

    @tool(server)
    def lifecycle_start(
        ctx: Context[Any, Any],
        request: Annotated[str, Field(description="The person's whole request, in their words")],
        intent: Annotated[Intent | None, Field(description="Your reading of it")] = None,
        title: Annotated[str, Field(description="A short title, if it is something new")] = "",
    ) -> dict[str, Any]:
        """Start or resume a Story or an Epic in Beads, and get its next step.

        Only when the person asks for the lifecycle; the agent-board-lifecycle skill explains it.
        """
        return engine(ctx).start(request, intent, title=title).as_json()

    @tool(server)
    def lifecycle_next(
        ctx: Context[Any, Any],
        item: Annotated[str, Field(description="An ID, or the `run` of an earlier reply")] = "",
        reply: Annotated[str, Field(description="The person's answer, if input was asked")] = "",
    ) -> dict[str, Any]:
        """Get the next step of a Story, an Epic or a batch. Safe to repeat."""
        return engine(ctx).next(item, reply).as_json()

    @tool(server)
    def lifecycle_submit(
        ctx: Context[Any, Any],
        ticket: Annotated[str, Field(description="As it came with the work")],
        result: Annotated[dict[str, Any], Field(description="Fits the work's `result_schema`")],
    ) -> dict[str, Any]:
        """Hand back the result of a lifecycle step, and get the next one. It cannot approve."""
        return engine(ctx).submit(ticket, result).as_json()

    @tool(server, read_only=True)
    def lifecycle_status(
        ctx: Context[Any, Any],
        item: Annotated[str, Field(description="An ID; by default every open item")] = "",
        acceptance: Annotated[bool, Field(description="Only if the person asks for it")] = False,
    ) -> dict[str, Any]:
        """See where Stories and Epics stand, without moving them."""
        found = engine(ctx).status(item, acceptance=acceptance)
        return {"items": [status.as_json() for status in found]}

    @tool(server)
    def lifecycle_batch(ctx: Context[Any, Any]) -> dict[str, Any]:
        """Advance each open Epic once, in turn. Only when the person asks for all open Epics."""
        return engine(ctx).batch().as_json()
