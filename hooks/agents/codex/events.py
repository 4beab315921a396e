"""Codex's hook payloads, as of 0.177.4."""

from __future__ import annotations

from agent_board.board.core.parsing import parse_json
from agent_board.hooks.agents.shared import payloads
from agent_board.hooks.agents.shared.payloads import context_output as context_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload, Reader

_REPLY_TAG = "send_user_message_question_reply"
_SUBJECT_KEYS = {"write_stdin": "chars", "request_permissions": "reason"}
_PATCHED_FILE = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")


def translate(payload: Payload, call: Call) -> Event | None:
    readers = _REPORT_READERS if "--codex-report" in call.args else _READERS
    read = readers.get(payload["hook_event_name"])
    event = read(payload) if read else None
    if not event:
        return None
    payloads.with_origin(event, payload)
    if event["kind"] in ("start", "prompt", "ask", "turn_end", "end"):
        from agent_board.hooks.agents.codex.hosts import describe_host
        from agent_board.hooks.agents.codex.rollout import session_title

        describe_host(event, call.parent_pid)
        event["name"] = session_title(event["transcript"], event["session"])
        # A terminal without the daemon reports an end on `/exit`, but not when it is closed.
        event["deliberate"] = bool(event.get("pid") and event["attended"])
        event["supersedes"] = payload.get("source") == "clear"
    if event.get("headless") and event.get("request") == "permission":
        payloads.deny_unasked(event)
    return event


def _prompt(payload: Payload) -> Event:
    text = payload.get("prompt", "")
    if payload.get("agent_id"):
        return {"kind": "subagent_start"}
    if text.startswith(f"<{_REPLY_TAG}>"):
        replies = text.removeprefix(f"<{_REPLY_TAG}>").partition(f"</{_REPLY_TAG}>")[0]
        answered = [reply["question"] for reply in parse_json(replies.encode())]
        return {"kind": "settled", "answered": answered}
    return {"kind": "prompt", "text": text}


def _call(payload: Payload) -> str:
    """A permission request has no call id, so it is paired with its result by what it runs."""
    tool, given = payload["tool_name"], payload.get("tool_input")
    if tool == "request_user_input":
        return str(payload["tool_use_id"])
    if isinstance(given, dict) and tool in ("Bash", "apply_patch"):
        return f"{tool} {given.get('command', '').rstrip()}"
    return f"{tool} {sorted(given.items()) if isinstance(given, dict) else given}"


def _permission(payload: Payload) -> Event | None:
    from agent_board.hooks.agents.codex.rollout import has_automatic_reviewer

    if has_automatic_reviewer(payload.get("transcript_path") or ""):
        return None
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    patch = given.get("command", "").splitlines() if tool == "apply_patch" else []
    files = ", ".join(line.partition(": ")[2] for line in patch if line.startswith(_PATCHED_FILE))
    about = files or (str(given.get(_SUBJECT_KEYS[tool]) or "") if tool in _SUBJECT_KEYS else "")
    return {**payloads.permission(tool, given, about), "call": _call(payload), "alongside": True}


def _before_tool(payload: Payload) -> Event | None:
    if (tool := payload["tool_name"]) != "request_user_input":
        return None
    given = payload["tool_input"]
    event = payloads.dialog(tool, given, "question", payloads.questions(given["questions"]))
    return {**event, "call": _call(payload)}


def _after_tool(payload: Payload) -> Event:
    if payload["tool_name"] == "request_user_input_async":
        questions = payloads.questions(payload["tool_input"]["questions"])
        return {"kind": "ask", "request": "async", "questions": questions}
    return {"kind": "tool", "calls": [_call(payload)]}


def _plan(payload: Payload) -> Event | None:
    if payload.get("tool_name") != "update_plan" or payload.get("agent_id"):
        return None
    return {"kind": "plan", "steps": payloads.plan_steps(payload["tool_input"]["plan"], "step")}


def _stop(payload: Payload) -> Event:
    from agent_board.hooks.agents.codex.rollout import plan_ending, proposed_plan

    plan = proposed_plan(payload.get("transcript_path") or "", payload.get("turn_id"))
    event: Event = plan_ending(plan) if plan else {"kind": "turn_end"}
    return {**event, "text": payload.get("last_assistant_message") or ""}


_REPORT_READERS: dict[str, Reader] = {"PreToolUse": _plan, "PostToolUse": _plan}
_READERS: dict[str, Reader] = {
    "SessionStart": lambda p: {"kind": "compacted" if p.get("source") == "compact" else "start"},
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PermissionRequest": _permission,
    "PostToolUse": _after_tool,
    "Stop": _stop,
    "Interrupt": lambda p: {"kind": "interrupt"},
    "SubagentStart": lambda p: {"kind": "subagent_start"},
    "SubagentStop": lambda p: {"kind": "subagent_end"},
    "SessionEnd": lambda p: {"kind": "end"},  # Its reason is always "other".
}
