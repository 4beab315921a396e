"""Codex's hook payloads, as of 0.177.4."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.hooks.agents.shared import payloads
from agent_board.hooks.agents.shared.payloads import context_output as context_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload, Reader

_REPLY_TAG = "send_user_message_question_reply"
_TAKE_VALUE = (
    *("-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env"),
    *("-i", "--image", "-m", "--model", "--local-provider", "-p", "--profile", "-s", "--sandbox"),
    *("-C", "--cd", "--add-dir", "-a", "--ask-for-approval"),
)
_SUBJECT_KEYS = {"write_stdin": "chars", "request_permissions": "reason"}
_PATCHED_FILE = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
# The dialog that follows a turn of Plan mode, in Codex's words. No hook announces it.
_PLAN_DIALOG = "Implement this plan?"
_PLAN_CHOICES = ["Yes, implement this plan", "No, stay in Plan mode"]


def translate(payload: Payload, call: Call) -> Event | None:
    readers = _REPORT_READERS if "--codex-report" in call.args else _READERS
    read = readers.get(payload["hook_event_name"])
    event = read(payload) if read else None
    if not event:
        return None
    payloads.with_origin(event, payload)
    if event["kind"] in ("start", "prompt", "ask", "turn_end", "end"):
        from agent_board.hooks.agents.codex.evidence import session_title

        _describe_parent(event, call.parent_pid)
        event["name"] = session_title(event["transcript"], event["session"])
        # A terminal without the daemon reports an end on `/exit`, but not when it is closed.
        event["deliberate"] = bool(event.get("pid") and event["attended"])
        event["supersedes"] = payload.get("source") == "clear"
    if event.get("headless") and event.get("request") == "permission":
        payloads.deny_unasked(event)
    return event


def _describe_parent(event: Event, pid: int) -> None:
    """A hook's parent is one session's own process, or a server that many sessions share."""
    from agent_board.board.system.processes import command_line

    program, *args = command_line(pid) or [""]
    if os.path.basename(program).startswith("codex"):
        shared = "app-server" in args or "mcp-server" in args
        event["pid"] = 0 if shared else pid
        event["headless"] = not shared and _subcommand(args) in ("exec", "e", "review")
        event["attended"] = "--managed-daemon" in args if shared else not event["headless"]


def _subcommand(args: list[str]) -> str:
    pairs = zip(["", *args], args, strict=False)
    return next(
        (word for before, word in pairs if word[:1] != "-" and before not in _TAKE_VALUE), ""
    )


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
    from agent_board.hooks.agents.codex.evidence import has_automatic_reviewer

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
    from agent_board.hooks.agents.codex.evidence import proposed_plan

    event: Event = {"kind": "turn_end", "text": payload.get("last_assistant_message") or ""}
    if plan := proposed_plan(payload.get("transcript_path") or "", payload.get("turn_id")):
        event["tool"] = "plan"
        event["questions"] = [{"text": _PLAN_DIALOG, "note": plan, "options": _PLAN_CHOICES}]
    return event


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
