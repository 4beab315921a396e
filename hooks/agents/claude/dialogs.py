"""The dialog that Claude Code shows for a tool call."""

from __future__ import annotations

from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.recording.event import Event, Payload

# These run side by side, so several of their dialogs can be queued. Others ask one at a time.
_PARALLEL_TOOLS = ("Read", "Glob", "Grep", "WebFetch", "WebSearch", "mcp__")


def request_for(tool: str, tool_input: Payload) -> Event:
    event = payloads.permission(tool, tool_input)
    if tool == "AskUserQuestion":
        event["request"] = "question"
        event["questions"] = payloads.questions(tool_input["questions"])
    elif tool == "ExitPlanMode":
        event["request"] = "plan"
        event["questions"] = [{"text": "", "note": tool_input.get("plan", ""), "options": []}]
    event["call"] = f"{tool} {tool_input}"
    event["alongside"] = tool.startswith(_PARALLEL_TOOLS)
    return event
