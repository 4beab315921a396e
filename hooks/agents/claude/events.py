"""Claude Code's hook payloads, as of 2.1.358."""

from __future__ import annotations

import os
import time

from agent_board.hooks.agents.shared import payloads
from agent_board.hooks.agents.shared.payloads import context_output as context_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Step
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload, Reader

_REFUSAL = "The user doesn't want to proceed"
_DELIBERATE_ENDS = ("prompt_input_exit", "clear", "logout", "resume")


def translate(payload: Payload, call: Call) -> Event | None:
    read = _READERS.get(payload["hook_event_name"])
    event = read(payload) if read else None
    if not event:
        return None
    payloads.with_origin(event, payload)
    _describe_run(event, call.parent_pid)
    _note_window(event, payload.get("model"), payload.get("context_window"))
    if event["headless"] and event.get("request") == "permission" and not _has_host(event):
        payloads.deny_unasked(event)
    if event["kind"] == "prompt" and "text" in event:
        from agent_board.hooks.agents.claude.timers import is_from_timer

        if is_from_timer(call, event):
            event["kind"] = "wake"
    if event["kind"] in ("prompt", "ask", "turn_end"):
        from agent_board.hooks.agents.claude.evidence import session_title

        event["name"] = session_title(event["transcript"], event.get("pid", 0), event["session"])
    return event


def _describe_run(event: Event, parent_pid: int) -> None:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    entry = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    if pid := os.environ.get("CLAUDE_PID"):
        event["pid"] = int(pid)
    elif event["kind"] in ("start", "prompt"):
        event["pid"] = parent_pid if _is_claude(parent_pid) else 0
    if attended:
        event["attended"] = attended == "1"
        # A background session or a teammate is unattended too, but its dialogs wait for the person.
        event["headless"] = attended == "0" and entry != "cli"
        return
    # Old releases, such as 2.1.199, set neither variable.
    from agent_board.hooks.agents.claude.evidence import is_in_terminal, status_file

    if status := status_file(event["transcript"], parent_pid, event["session"]):
        event["pid"] = parent_pid
    event["attended"], event["headless"] = is_in_terminal(status), entry.startswith("sdk-")


def _note_window(event: Event, model: object, window: object) -> None:
    size = window.get("context_window_size") if isinstance(window, dict) else None
    if isinstance(model, str) and type(size) is int and 0 < size < payloads.MOST_TOKENS:
        # The transcript names the model without a suffix such as `[1m]`.
        event["window"] = {"model": model.partition("[")[0][:200], "tokens": size}


def _has_host(event: Event) -> bool:
    """Whether a headless run puts its permissions to the app that started it."""
    from agent_board.board.system.processes import command_line

    words = command_line(event.get("pid", 0))
    return any(word.partition("=")[0] == "--permission-prompt-tool" for word in words)


def _is_claude(pid: int) -> bool:
    from agent_board.board.system.processes import command_line

    return any(os.path.basename(word) == "claude" for word in command_line(pid)[:2])


def _prompt(payload: Payload) -> Event:
    from agent_board.hooks.agents.claude.transcript import AFTER_LIMIT

    text = payload.get("prompt", "")
    if text.startswith(AFTER_LIMIT):
        return {"kind": "continued"}
    if not text.startswith("<task-notification>"):
        return {"kind": "prompt", "text": text}
    # Background work has a task id; without one, a hook woke the session with a reply.
    return {"kind": "wake"} if "<task-id>" in text else {"kind": "prompt", "relayed": True}


def _permission(payload: Payload) -> Event:
    from agent_board.hooks.agents.claude.dialogs import request_for

    event = request_for(payload["tool_name"], payload.get("tool_input") or {})
    event["detail"]["offers"] = payload.get("permission_suggestions") or []
    return event


def _batch(payload: Payload) -> Event:
    responses = (call.get("tool_response") for call in payload.get("tool_calls", ()))
    refused = any(isinstance(text, str) and text.startswith(_REFUSAL) for text in responses)
    return {"kind": "tool", "refused": refused}


def _tool_result(payload: Payload) -> Event:
    tool, given = payload.get("tool_name"), payload.get("tool_input") or {}
    if tool == "TodoWrite" and not payload.get("agent_id"):
        return {"kind": "plan", "steps": payloads.plan_steps(given["todos"], "content")}
    if tool in ("TaskCreate", "TaskUpdate"):
        result = payload.get("tool_response")
        result = result if isinstance(result, dict) else {}
        task_id = result.get("task", {}).get("id") or given.get("taskId")
        if task_id and result.get("success", True):
            status = payloads.step_status(given.get("status"))
            step: Step = {"id": str(task_id), "text": given.get("subject", ""), "status": status}
            return {"kind": "plan", "steps": [step], "partial": True}
    return {"kind": "tool"}


def _stop(payload: Payload) -> Event:
    from agent_board.hooks.agents.claude.timers import mark_of

    event: Event = {"kind": "turn_end", "text": payload.get("last_assistant_message") or ""}
    if "background_tasks" in payload:
        tasks = payload["background_tasks"]
        event["subagents"] = [task["id"] for task in tasks if task.get("type") == "subagent"]
        event["timers"] = [mark_of(t.get("prompt", "")) for t in payload.get("session_crons") or ()]
        event["background"] = len(tasks) - len(event["subagents"]) + len(event["timers"])
        if any(task.get("type") == "workflow" for task in tasks):
            del event["subagents"]  # Its agents run on, but are not listed.
    return event


def _dialog(payload: Payload) -> Event:
    return {
        "kind": "ask",
        "request": "dialog",
        "tool": payload.get("mcp_server_name", ""),
        "questions": [{"text": payload.get("message", ""), "note": "", "options": []}],
        "call": "dialog",
    }


def _notification(payload: Payload) -> Event | None:
    return _dialog(payload) if payload.get("notification_type") == "agent_needs_input" else None


def _failure(payload: Payload) -> Event:
    from agent_board.hooks.agents.shared.limits import reset_time

    reason = payload.get("last_assistant_message") or payload.get("error", "")
    return {"kind": "fail", "text": reason, "resets_at": reset_time(reason, time.time())}


_READERS: dict[str, Reader] = {
    "SessionStart": lambda p: {"kind": "compacted" if p.get("source") == "compact" else "start"},
    "UserPromptSubmit": _prompt,
    "PermissionRequest": _permission,
    "PermissionDenied": lambda p: {
        "kind": "denied",
        "text": payloads.subject(p.get("tool_input")) or p["tool_name"],
    },
    "PostToolBatch": _batch,
    "PostToolUse": _tool_result,
    "PostToolUseFailure": lambda p: {"kind": "interrupt" if p.get("is_interrupt") else "tool"},
    "Notification": _notification,
    "Elicitation": _dialog,
    "ElicitationResult": lambda p: {"kind": "settled", "calls": ["dialog"]},
    "Stop": _stop,
    "StopFailure": _failure,
    "Interrupt": lambda p: {"kind": "interrupt", "refused": p.get("reason") == "permission_denied"},
    # Claude Code's own helpers, such as the one that compacts, have no type.
    "SubagentStart": lambda p: {"kind": "subagent_start"} if p.get("agent_type") else None,
    "SubagentStop": lambda p: {"kind": "subagent_end"},
    "SessionEnd": lambda p: {"kind": "end", "deliberate": p.get("reason") in _DELIBERATE_ENDS},
}
