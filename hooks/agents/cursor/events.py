"""Cursor's hook payloads, by its documentation (cursor.com/docs/hooks); Cursor was never run.

Each payload has the person's email address, so fields are only ever copied by name.
"""

from __future__ import annotations

from agent_board.board.core.parsing import json_bytes
from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Kind, Payload

_STOPS: dict[str, Kind] = {"completed": "turn_end", "aborted": "interrupt"}


def translate(payload: Payload, call: Call) -> Event | None:
    read = _READERS.get(payload["hook_event_name"])
    if not read:
        return None
    event = read(payload)
    event["session"] = payload.get("conversation_id") or payload.get("session_id", "")
    event["cwd"] = next(iter(payload.get("workspace_roots") or ()), "")
    return event


def context_output(payload: Payload, text: str) -> str:
    """A prompt's hook cannot add context."""
    is_start = payload["hook_event_name"] == "sessionStart"
    return json_bytes({"additional_context": text}).decode() if is_start else ""


def _failure(payload: Payload) -> Event:
    if payload.get("is_interrupt"):
        return {"kind": "interrupt"}
    if payload.get("failure_type") == "permission_denied":
        action = payloads.subject(payload.get("tool_input")) or payload["tool_name"]
        return {"kind": "denied", "text": action}
    return {"kind": "tool"}


def _stop(payload: Payload) -> Event:
    kind = _STOPS.get(payload["status"])
    return {"kind": kind} if kind else {"kind": "fail", "text": ""}


def _end(payload: Payload) -> Event:
    if payload.get("reason") == "error":
        return {"kind": "fail", "text": payload.get("error_message") or ""}
    return {"kind": "end", "deliberate": payload.get("reason") == "user_close"}


_READERS: dict[str, Callable[[Payload], Event]] = {
    # Cursor does not wait for this hook, so it may follow the first prompt, and must end no turn.
    "sessionStart": lambda p: {"kind": "compacted"},
    "beforeSubmitPrompt": lambda p: {"kind": "prompt", "text": p.get("prompt", "")},
    "preToolUse": lambda p: {"kind": "tool", "calling": True},  # It is set up for our tools only.
    "postToolUse": lambda p: {"kind": "tool"},
    "postToolUseFailure": _failure,
    "afterAgentResponse": lambda p: {"kind": "turn_end", "text": p.get("text", "")},
    "stop": _stop,
    "sessionEnd": _end,
}
