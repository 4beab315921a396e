"""The lifecycle's MCP tools. They run outside the agent's sandbox, so they run nothing but `bd`."""

from typing import TYPE_CHECKING, Annotated

from agent_board.board.core.errors import BoardError
from agent_board.cli.mcp.tools import Call, Json, Tool
from agent_board.lifecycle.rules.targeting.intents import Intent

if TYPE_CHECKING:
    from agent_board.lifecycle.engine import Engine


def _engine(call: Call) -> "Engine":
    """The workspace is the calling session's, and never an argument."""
    from agent_board.lifecycle.beads import Beads
    from agent_board.lifecycle.engine import Engine
    from agent_board.lifecycle.posting import Driver

    session = call.session()
    if not session["cwd"]:
        raise BoardError("this session's folder is not known; use `agent-board lifecycle`")
    return Engine(call.paths, Beads(session["cwd"]), Driver(session["agent"], session["id"]))


def lifecycle_start(
    call: Call,
    request: Annotated[str, "The person's whole request, in their words"],
    intent: Annotated[Intent | None, "Your reading of it"] = None,
    title: Annotated[str, "A short title, if it is something new"] = "",
) -> Json:
    """Start or resume a Story or an Epic in Beads, and get its next step.

    Only when the person asks for the lifecycle; the agent-board-lifecycle skill explains it.
    """
    return _engine(call).start(request, intent, title=title).as_json()


def lifecycle_next(
    call: Call,
    item: Annotated[str, "An ID, or the `run` of an earlier reply"] = "",
    reply: Annotated[str, "The person's answer, or their guidance after a failure"] = "",
    take_over: Annotated[bool, "Only if the person asks to take the Task from its holder"] = False,
) -> Json:
    """Get the next step of a Story, an Epic or a batch. Safe to repeat."""
    return _engine(call).next(item, reply, take_over=take_over).as_json()


def lifecycle_submit(
    call: Call,
    ticket: Annotated[str, "As it came with the work"],
    result: Annotated[Json, "Fits the work's `result_schema`"],
) -> Json:
    """Hand back the result of a lifecycle step, and get the next one. It cannot approve."""
    return _engine(call).submit(ticket, result).as_json()


def lifecycle_status(
    call: Call,
    item: Annotated[str, "An ID; by default every open item"] = "",
    acceptance: Annotated[bool, "Only if the person asks for it"] = False,
) -> Json:
    """See where Stories and Epics stand, without moving them."""
    found = _engine(call).status(item, acceptance=acceptance)
    return {"items": [status.as_json() for status in found]}


def lifecycle_batch(call: Call) -> Json:
    """Advance each open Epic once, in turn. Only when the person asks for all open Epics."""
    return _engine(call).batch().as_json()


TOOLS = (
    Tool(lifecycle_start),
    Tool(lifecycle_next),
    Tool(lifecycle_submit),
    Tool(lifecycle_status, read_only=True),
    Tool(lifecycle_batch),
)
