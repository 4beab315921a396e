"""Copilot CLI's hook payloads, as of 1.0.102. Most do not name their event, so `--event` does.

VS Code's chat runs the same hooks. By its documentation, it spells their fields in either case.
"""

from __future__ import annotations

from agent_board.board.core.parsing import json_bytes
from agent_board.board.core.sessions import session_name
from agent_board.board.store.sidecars import Sidecar
from agent_board.hooks.agents.copilot.names import DIALOG_TOOLS, session_folder
from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Question, Session
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload

_CLAUDE_EVENTS = {
    "SessionStart": "sessionStart",
    "UserPromptSubmit": "userPromptSubmitted",
    "PostToolUse": "postToolUse",
    "PostToolUseFailure": "postToolUseFailure",
    "Stop": "agentStop",
    "SessionEnd": "sessionEnd",
}


def translate(payload: Payload, call: Call) -> Event | None:
    if "session_id" in payload or "hookEventName" in payload:
        payload = {_camel_case(key): value for key, value in payload.items()}
    if "--event" in call.args:
        name = call.args[-1]
    else:
        name = _CLAUDE_EVENTS.get(payload.get("hookEventName", ""), "")
    if name not in _READERS:
        return None
    is_subagent = bool(payload.get("parentAgentId")) and name != "notification"
    # A subagent's events carry its own id as their session.
    session_id = payload.get("parentAgentId") or payload.get("sessionId", "")
    hook = _Hook(payload, call, session_id)
    event = _of_subagent(hook, name) if is_subagent else _READERS[name](hook)
    if not event:
        return None
    event["session"], event["cwd"] = session_id, payload.get("cwd") or ""
    event["transcript"] = hook.transcript
    if event["kind"] in ("start", "prompt", "turn_end", "end"):
        from agent_board.hooks.agents.copilot.identity import PROGRAM
        from agent_board.hooks.agents.copilot.state import session_title
        from agent_board.hooks.agents.shared.parent import describe_parent

        describe_parent(event, call.parent_pid, PROGRAM)
        event["name"] = session_title(hook.folder)
    if event["kind"] == "end":
        # A closed window is a "user_exit" too.
        event["deliberate"] = payload.get("reason") == "user_exit" and event.get("attended", False)
    return event


def context_output(payload: Payload, text: str) -> str:
    return json_bytes({"additionalContext": text}).decode()


class _Hook:
    def __init__(self, payload: Payload, call: Call, session_id: str) -> None:
        self.payload = payload
        self.folder = session_folder(session_id)
        self.transcript = f"{self.folder}/events.jsonl"
        self._sidecar = Sidecar(call.paths, session_name(call.agent, str(session_id)))

    def recorded(self) -> Session | None:
        return self._sidecar.load()

    def await_transcript(self) -> None:
        from agent_board.hooks.agents.copilot.evidence import await_hook_row

        await_hook_row(self.transcript, self.payload["timestamp"])


def _camel_case(key: str) -> str:
    first, *rest = key.split("_")
    return first + "".join(map(str.capitalize, rest))


def _of_subagent(hook: _Hook, name: str) -> Event | None:
    """Within a turn a subagent's work counts as that turn's, since Esc ends both without a word."""
    session = hook.recorded()
    if not session or name in ("sessionStart", "sessionEnd"):
        return None  # Without a session, its parent is a subagent too.
    owner = hook.payload["agentId"]
    if name == "agentStop":
        return {"kind": "subagent_end", "owner": owner}
    if name == "preToolUse":
        event = _before_tool(hook)
    else:
        event = {"kind": "tool", "calls": _calls(hook.payload)}
    if event and session["turn"] != "running":
        event["owner"] = owner
    return event


def _prompt(hook: _Hook) -> Event:
    from agent_board.hooks.agents.copilot.transcript import read_prompt

    text = read_prompt(hook.payload.get("prompt", ""))
    return {"kind": "wake"} if text is None else {"kind": "prompt", "text": text}


def _before_tool(hook: _Hook) -> Event | None:
    tool, given = hook.payload["toolName"], hook.payload.get("toolArgs")
    if tool not in DIALOG_TOOLS or not isinstance(given, dict):
        return None
    from agent_board.hooks.agents.copilot.dialogs import dialog_for

    return dialog_for(tool, given)


def _notification(hook: _Hook) -> Event | None:
    """Only this says that a person is asked: `permissionRequest` fires for allowed tools too."""
    kind, message = hook.payload.get("notification_type"), hook.payload.get("message", "")
    if kind == "permission_prompt":
        return _permission(hook, message)
    session = hook.recorded() if kind == "elicitation_dialog" else None
    if not session or any(request["kind"] == "question" for request in session["requests"]):
        return None
    question: Question = {"text": message, "note": "", "options": []}
    return {"kind": "ask", "request": "dialog", "questions": [question], "alongside": True}


def _permission(hook: _Hook, message: str) -> Event:
    from agent_board.hooks.agents.copilot.dialogs import permission_for
    from agent_board.hooks.agents.copilot.evidence import open_permissions

    hook.await_transcript()
    asked = open_permissions(hook.transcript, hook.payload["timestamp"] / 1000)
    row = asked[0] if asked else {}
    event = permission_for(row, message)
    session = hook.recorded()
    if session and session["turn"] != "running":
        event["owner"] = row.get("agentId", "")
    return event


def _calls(payload: Payload) -> list[str]:
    """Calls have no id, so a result is paired with its dialog by the command, file or tool."""
    return ["", payload.get("toolName", ""), payloads.subject(payload.get("toolArgs"))]


def _after_tool(hook: _Hook) -> Event:
    payload = hook.payload
    if payload.get("toolName") == "sql" and "todos" in str(payload.get("toolArgs")).lower():
        from agent_board.hooks.agents.copilot.state import todos

        if steps := todos(hook.folder):
            return {"kind": "plan", "steps": steps}
    return {"kind": "tool", "calls": _calls(payload)}


def _stop(hook: _Hook) -> Event:
    from agent_board.hooks.agents.copilot.evidence import final_message, running_subagents

    hook.await_transcript()
    return {
        "kind": "turn_end",
        "text": final_message(hook.payload.get("transcriptPath") or hook.transcript),
        "subagents": running_subagents(hook.transcript),
    }


_READERS: dict[str, Callable[[_Hook], Event | None]] = {
    "sessionStart": lambda hook: {"kind": "start"},
    "userPromptSubmitted": _prompt,
    "preToolUse": _before_tool,
    "notification": _notification,
    "postToolUse": _after_tool,
    "postToolUseFailure": _after_tool,
    "agentStop": _stop,
    "sessionEnd": lambda hook: {"kind": "end"},
}
