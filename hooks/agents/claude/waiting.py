"""Claude Code's hooks that wait for the board. Its own dialog and prompt stay usable meanwhile."""

from __future__ import annotations

from agent_board.hooks.agents.claude.evidence import status_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload

_STOPPED = "The user stopped this turn on agent-board."


def after_ask(call: Call, payload: Payload, event: Event, session: Session) -> str:
    """The hook's output: the decision that the board gave, if it came first."""
    if payload["hook_event_name"] != "PermissionRequest" or not _may_wait(call, event):
        return ""
    from agent_board.hooks.agents.shared.waiter import note_answered, wait_for_answer

    answer = wait_for_answer(call.paths, session, event["id"])
    if not answer:
        return ""
    if "stop" in answer:
        return stop_turn(call, payload, event, session)
    if not answer["allow"]:
        note_answered(call.paths, session, event["id"], refused=True)
    import json

    decision = _decision(event["request"], payload.get("tool_input") or {}, answer)
    output = {"hookEventName": "PermissionRequest", "decision": decision}
    return json.dumps({"hookSpecificOutput": output})


def await_reply(call: Call, payload: Payload, event: Event) -> str:
    """The text to wake the session with."""
    if not _may_wait(call, event):
        return ""
    from agent_board.board.core.sessions import session_name
    from agent_board.board.system.processes import describe
    from agent_board.hooks.agents.claude.wake_limit import acknowledge_released
    from agent_board.hooks.agents.shared.waiter import wait_for_message

    name = session_name(call.agent, event["session"])
    acknowledge_released(call.paths, name, event["transcript"])
    letter = wait_for_message(call.paths, name, describe(event["pid"]))
    return str(letter.get("message", ""))


def stop_turn(call: Call, payload: Payload, event: Event, session: Session) -> str:
    """Claude Code reports no end for a turn that a hook ends, so this one records it."""
    name, output = payload["hook_event_name"], dict[str, object]()
    if name == "PermissionRequest":
        decision = {"behavior": "deny", "message": _STOPPED, "interrupt": True}
        output = {"hookSpecificOutput": {"hookEventName": name, "decision": decision}}
    elif event["kind"] == "tool" and name != "PostToolUseFailure":
        output = {"continue": False, "stopReason": _STOPPED}
    if event["owner"] or not output:
        return ""
    import json

    from agent_board.hooks.recording.recorder import record

    record(call.paths, call.agent, {"kind": "interrupt", "session": session["id"]})
    return json.dumps(output)


def refuse_prompt() -> str:
    import json

    return json.dumps({"decision": "block", "reason": _STOPPED})


def _may_wait(call: Call, event: Event) -> bool:
    """A waiting hook would stall a headless run, and hold back a subagent's dialog.

    Cursor and Copilot run these hooks too, and may have inherited Claude Code's variables. Only
    Claude Code is the hook's parent with a status file for this very session.
    """
    if event["owner"] or event.get("pid") != call.parent_pid:
        return False
    kind = status_file(event["transcript"], call.parent_pid, event["session"]).get("kind")
    return (kind == "interactive" and event["attended"]) or (kind, event["kind"]) == ("bg", "ask")


def _decision(kind: str, tool_input: Payload, answer: dict[str, Any]) -> Payload:
    if not answer["allow"]:
        refusal = "The user refused this on agent-board."
        reason = answer["reason"]
        return {
            "behavior": "deny",
            "message": f"{refusal} They said: {reason}" if reason else refusal,
        }
    wider = {"updatedPermissions": answer["grant"]} if answer.get("grant") else {}
    if kind == "permission":
        return {"behavior": "allow", **wider}
    # For a question or a plan, an allow without the input is ignored.
    if kind == "plan":
        mode = {"type": "setMode", "mode": "default", "destination": "session"}
        return {
            "behavior": "allow",
            "updatedInput": tool_input,
            "updatedPermissions": [mode],
            **wider,
        }
    from agent_board.hooks.agents.shared.waiter import picked_words

    answers = {
        question["question"]: ", ".join(picked_words(question, pick))
        for question, pick in zip(tool_input["questions"], answer["picks"], strict=True)
    }
    return {"behavior": "allow", "updatedInput": {**tool_input, "answers": answers}}
