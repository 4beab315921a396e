"""Payload conventions that several agents share."""

from __future__ import annotations

from agent_board.board.core.parsing import json_bytes, parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Question, RequestKind, Step
    from agent_board.hooks.recording.event import Event, Payload

MOST_TOKENS = 1 << 36  # A larger count is damage, and a sum of such could overflow.
_STATUSES = {
    "pending": "todo",
    "in_progress": "doing",
    "completed": "done",
    "cancelled": "cancelled",
    "deleted": "cancelled",
    "blocked": "blocked",
}
_SUBJECT_KEYS = ("command", "file_path", "notebook_path", "path", "url", "query", "pattern")


def with_origin(event: Event, payload: Payload) -> Event:
    event["session"] = payload.get("session_id", "")
    event["cwd"] = payload.get("cwd") or ""
    event["transcript"] = payload.get("transcript_path") or ""
    event["owner"] = payload.get("agent_id") or ""
    return event


def context_output(payload: Payload, text: str) -> str:
    output = {"hookEventName": payload["hook_event_name"], "additionalContext": text}
    return json_bytes({"hookSpecificOutput": output}).decode()


def error_reason(message: str) -> str:
    """Some failures quote the API's whole response."""
    try:
        return str(parse_json(message.encode())["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return message


def step_status(status: str | None) -> str:
    return _STATUSES.get(status or "", "")


def plan_steps(items: list[Payload], text_key: str) -> list[Step]:
    return [
        {"status": step_status(item.get("status")) or "todo", "text": item[text_key]}
        for item in items
    ]


def questions(items: list[Payload]) -> list[Question]:
    """The questions of a question tool, whose options are labels or objects that have one."""
    return [
        {
            "text": item.get("question") or item["title"],
            "note": "",
            "options": [
                option if isinstance(option, str) else option["label"]
                for option in item.get("options") or ()
            ],
            "descriptions": [description_of(option) for option in item.get("options") or ()],
            "multiple": bool(item.get("multiSelect") or item.get("multiple")),
        }
        for item in items
    ]


def description_of(option: Any) -> str:
    described = option.get("description") if isinstance(option, dict) else None
    return described if isinstance(described, str) else ""


def subject(tool_input: Any) -> str:
    """The command or file that a tool call is about; otherwise the names of its arguments."""
    if not isinstance(tool_input, dict):
        return ""
    for key in _SUBJECT_KEYS:
        if isinstance(value := tool_input.get(key), str):
            return value
    return f"({', '.join(tool_input)})" if tool_input else ""


def permission(tool: str, tool_input: Any, about: str = "") -> Event:
    reason = tool_input.get("description") if isinstance(tool_input, dict) else None
    note = reason if isinstance(reason, str) else ""
    return {
        "kind": "ask",
        "request": "permission",
        "tool": tool,
        "questions": [{"text": about or subject(tool_input), "note": note, "options": []}],
        "detail": {"tool": tool, "input": tool_input},
    }


def dialog(tool: str, tool_input: Payload, kind: RequestKind, asked: list[Question]) -> Event:
    """A tool whose own work is to ask the person. By default its name pairs it with its result."""
    detail = {"tool": tool, "input": tool_input}
    return {"kind": "ask", "request": kind, "questions": asked, "call": tool, "detail": detail}


def deny_unasked(event: Event) -> None:
    """Turn a `permission` into its denial: a headless run has nobody to ask."""
    event["kind"], event["text"] = "denied", event["questions"][0]["text"] or event["tool"]
