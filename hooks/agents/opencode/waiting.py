"""The process that the plugin starts to wait for the board. OpenCode itself never waits for it.

What it prints is a reply for the plugin to deliver: its `kind`, and the arguments of that call.
"""

from __future__ import annotations

from agent_board.board.core.sessions import message_ids, name_of, session_name
from agent_board.board.store.sidecars import Sidecar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload


def after_ask(call: Call, payload: Payload, event: Event, session: Session) -> str:
    """This hook must return, since the plugin's later events are queued behind it."""
    return ""


def await_reply(call: Call, payload: Payload, event: Event) -> str:
    session = Sidecar(call.paths, session_name(call.agent, event["session"])).load()
    if not session or event.get("headless") or event.get("request") == "dialog":
        return ""
    import json

    from agent_board.board.system.processes import describe
    from agent_board.hooks.agents.shared.waiter import wait_for_answer, wait_for_message

    if payload["undelivered"]:
        _withdraw_receipts(call.paths, session, event)
    host = describe(call.parent_pid)  # Also the shared service: its end is the waiter's.
    if event["kind"] == "ask":
        answer = wait_for_answer(call.paths, {**session, "process": host}, event["id"])
        return json.dumps(_reply(payload, answer)) if answer else ""
    name, shared = name_of(session), not session["process"]
    letter = wait_for_message(call.paths, name, host, shared=shared)
    if "stop" in letter:
        return json.dumps({"kind": "stop"})
    return json.dumps({"kind": "message", "text": letter["message"]}) if letter else ""


def stop_turn(call: Call, payload: Payload, event: Event, session: Session) -> str:
    """The plugin ends a turn, and no hook has to."""
    return ""


def refuse_prompt() -> str:
    """A message that OpenCode holds begins no turn after a stop."""
    return ""


def _withdraw_receipts(paths: Paths, session: Session, event: Event) -> None:
    """OpenCode did not take the last reply, most likely because its terminal answered first."""
    from agent_board.board.store.mailboxes import session_mailbox
    from agent_board.board.store.receipts import read_receipts, settle

    pid = session["process"]["pid"] if session["process"] else 0
    letters = session_mailbox(paths, name_of(session), pid).letters().values()
    waiting = {key for letter in letters for key in message_ids(letter.get("message", ""))}
    for card_id, receipt in read_receipts(paths).items():
        if (receipt["session"], receipt["state"]) != (name_of(session), "sent"):
            continue
        if event["kind"] == "ask":
            failed = receipt["subject"] == event["id"]
        else:
            failed = receipt["card"] is not None and card_id not in waiting
        if failed:
            settle(paths, card_id, receipt["reply"], "not-delivered")


def _reply(payload: Payload, answer: dict[str, Any]) -> Payload:
    from agent_board.hooks.agents.opencode.events import form_questions
    from agent_board.hooks.agents.shared.waiter import picked_words

    kind, data = payload["hook_event_name"], payload["data"]
    reply = {"kind": kind, "requestID": data["id"]}
    if kind == "permission":
        reason = {"message": answer["reason"]} if answer["reason"] else {}
        decision = (answer.get("grant") or "once") if answer["allow"] else "reject"
        return {**reply, "decision": decision, **reason}
    questions = form_questions(data) if kind == "form" else data["questions"]
    words = [picked_words(*pair) for pair in zip(questions, answer["picks"], strict=True)]
    if kind == "question":
        return {**reply, "answers": words}
    fields = {
        field["key"]: picked if question["multiple"] else ", ".join(picked)
        for field, question, picked in zip(data["fields"], questions, words, strict=True)
    }
    return {**reply, "answer": fields}
