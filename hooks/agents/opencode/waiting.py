"""The process that the plugin starts to wait for the board. OpenCode itself never waits for it.

What it prints is a reply for the plugin to deliver: its `kind`, and the arguments of that call.
"""

from __future__ import annotations

from agent_board.board.core.sessions import current_task, name_of, session_name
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
    if not _has_card(call.paths, session):
        return ""
    text = wait_for_message(call.paths, name_of(session), host, shared=not session["process"])
    return json.dumps({"kind": "message", "text": text}) if text else ""


def _has_card(paths: Paths, session: Session) -> bool:
    """The shared service's sessions never close, so one that needs nothing gets no waiter."""
    from agent_board.board.store.items import read_items

    steps = task["steps"] if (task := current_task(session)) else []
    return (
        bool(session["requests"] or session["offer"])
        or any(step["status"] in ("waiting", "blocked") for step in steps)
        or any(
            item["session"] == session["id"] and item["state"] in ("gate", "input", "failed")
            for item in read_items(paths)[0]
        )
    )


def _withdraw_receipts(paths: Paths, session: Session, event: Event) -> None:
    """OpenCode did not take the last reply, most likely because its terminal answered first."""
    from agent_board.board.store.receipts import read_receipts, settle

    for card_id, receipt in read_receipts(paths).items():
        if (receipt["session"], receipt["state"]) != (name_of(session), "sent"):
            continue
        if event["kind"] == "ask":
            failed = receipt["subject"] == event["id"]
        else:
            failed = receipt["card"] is not None
        if failed:
            settle(paths, card_id, receipt["reply"], "not-delivered")


def _reply(payload: Payload, answer: dict[str, Any]) -> Payload:
    from agent_board.hooks.agents.opencode.events import form_questions
    from agent_board.hooks.agents.shared.waiter import picked_words

    kind, data = payload["hook_event_name"], payload["data"]
    reply = {"kind": kind, "requestID": data["id"]}
    if kind == "permission":
        reason = {"message": answer["reason"]} if answer["reason"] else {}
        return {**reply, "decision": "once" if answer["allow"] else "reject", **reason}
    questions = form_questions(data) if kind == "form" else data["questions"]
    words = [picked_words(*pair) for pair in zip(questions, answer["picks"], strict=True)]
    if kind == "question":
        return {**reply, "answers": words}
    fields = {
        field["key"]: picked if question["multiple"] else ", ".join(picked)
        for field, question, picked in zip(data["fields"], questions, words, strict=True)
    }
    return {**reply, "answer": fields}
