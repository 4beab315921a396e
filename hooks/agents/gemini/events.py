"""Gemini CLI's hook payloads, as of 0.72.0."""

from __future__ import annotations

import os

from agent_board.hooks.agents.gemini.identity import DIALOG_TOOLS, PROGRAMS, SHELL_TOOL
from agent_board.hooks.agents.shared import payloads
from agent_board.hooks.agents.shared.payloads import context_output as context_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload, Reader

_NO_TEXT = "[no response text]"


def translate(payload: Payload, call: Call) -> Event | None:
    read = _todos if "--todos" in call.args else _READERS.get(payload["hook_event_name"])
    event = read(payload) if read else None
    if not event:
        return None
    payloads.with_origin(event, payload)
    if event["kind"] in ("start", "prompt", "ask", "end"):
        from agent_board.hooks.agents.shared.parent import describe_parent

        describe_parent(event, call.parent_pid, *PROGRAMS)
    if event["kind"] == "end":
        _explain_end(event, payload.get("reason"))
    # A headless run approves its own plan.
    return None if event.get("request") == "plan" and event.get("headless") else event


def _explain_end(event: Event, reason: str | None) -> None:
    """The reason is "exit" for /quit, a closed window and a headless run's failure alike."""
    from agent_board.hooks.agents.gemini.evidence import headless_error

    event["deliberate"] = reason == "clear" or event.get("attended", False)
    if event.get("attended") is False and (error := headless_error(event["transcript"])):
        event["kind"], event["text"] = "fail", error  # The process's exit will end the session.


def _prompt(payload: Payload) -> Event:
    from agent_board.hooks.agents.gemini.transcript import without_context

    return {"kind": "prompt", "text": without_context(payload.get("prompt", ""))}


def _before_tool(payload: Payload) -> Event | None:
    """Their notifications come without the question or the plan."""
    from agent_board.hooks.agents.gemini.dialogs import dialog_of

    plans = os.environ.get("GEMINI_PLANS_DIR", "")
    return dialog_of(payload["tool_name"], payload.get("tool_input") or {}, plans)


def _notification(payload: Payload) -> Event | None:
    details = payload.get("details") or {}
    kind = details.get("type")
    if payload.get("notification_type") != "ToolPermission" or kind in DIALOG_TOOLS:
        return None
    if kind == "exec":
        command = details["command"]
        return {**payloads.permission(SHELL_TOOL, {"command": command}), "call": command}
    if kind == "edit":
        edit = {"file_path": details["filePath"], "diff": details.get("fileDiff", "")}
        return payloads.permission("Edit", edit)
    if kind == "mcp":
        return payloads.permission("MCP", details, f"{details['serverName']}/{details['toolName']}")
    tool = details.get("title", "").removeprefix("Confirm").lstrip(": ")
    return payloads.permission(tool, details, details.get("prompt") or payload.get("message", ""))


def _after_tool(payload: Payload) -> Event:
    """Calls have no id, and subagents' calls look like the main agent's. A question or a command
    waits for its own result; any result closes the other dialogs, whose `call` is empty."""
    command = (payload.get("tool_input") or {}).get("command")
    return {"kind": "tool", "calls": ["", payload["tool_name"], str(command)]}


def _todos(payload: Payload) -> Event | None:
    if (payload.get("tool_response") or {}).get("error"):
        return None
    steps = payloads.plan_steps(payload["tool_input"]["todos"], "description")
    return {"kind": "plan", "steps": steps}


def _after_agent(payload: Payload) -> Event:
    """It fires after an API error too, and its text joins every message of the turn."""
    from agent_board.hooks.agents.gemini import transcript
    from agent_board.hooks.agents.shared.transcripts import records_back

    records = records_back(transcript, payload.get("transcript_path") or "")
    last = next((each for each in records if each["kind"] not in ("result", "edit")), None)
    kind, text = (last["kind"], last.get("text", "")) if last else ("prompt", "")
    if kind == "error":
        return {"kind": "fail", "text": text}
    if kind == "interrupt":
        return {"kind": "interrupt"}
    joined = payload.get("prompt_response", "")
    if joined == _NO_TEXT:
        return {"kind": "fail" if kind == "prompt" else "turn_end", "text": ""}
    return {"kind": "turn_end", "text": text if kind == "turn_end" and text else joined}


_READERS: dict[str, Reader] = {
    "SessionStart": lambda p: {"kind": "start"},
    "BeforeAgent": _prompt,
    "BeforeTool": _before_tool,
    "Notification": _notification,
    "AfterTool": _after_tool,
    "AfterAgent": _after_agent,
    "SessionEnd": lambda p: {"kind": "end"},
}
