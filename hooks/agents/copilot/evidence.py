"""What Copilot CLI's files say that neither its hooks nor its transcript's records do."""

from __future__ import annotations

import os
import time

from agent_board.board.core.sessions import ends_on_question
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import modified_at
from agent_board.board.system.processes import is_alive
from agent_board.hooks.agents.copilot import transcript as reader
from agent_board.hooks.agents.copilot.dialogs import dialog_for, permission_for
from agent_board.hooks.agents.copilot.names import DIALOG_TOOLS
from agent_board.hooks.agents.copilot.transcript import rows_of, time_of
from agent_board.hooks.agents.shared.transcripts import records_back

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Payload, Sighting

_FLUSH_SECONDS = 1.0


def observe(session: Session) -> Sighting:
    """No hook fires for an answer to a permission, nor for Esc before the model's first word."""
    if _was_left(session):
        # Its hook, too, takes a closed window for the person's own exit.
        last = next(rows_of(session["transcript"], "session.shutdown"), {})
        is_meant = time_of(last) >= session["turnAt"] or is_alive(session["process"])
        return {"alive": False, "quit": bool(is_meant and session["attended"])}
    if session["turn"] != "running" and not session["subagents"]:
        return {"rewound": ends_on_question(session) and _was_rewound(session)}
    transcript = session["transcript"]
    newest = next(records_back(reader, transcript), None)
    if not newest and not os.path.exists(transcript):
        return {"doubt": "dialog"}  # The chat in VS Code, whose hooks tell of none.
    if not newest or newest["at"] < session["promptAt"]:
        is_cut = _was_cut_out(session)
        return {"status": "interrupted", "at": modified_at(transcript)} if is_cut else {}
    if session["endedAt"]:
        return {}
    if newest["kind"] == "call" and newest["tool"] in DIALOG_TOOLS:
        asking = dialog_for(newest["tool"], newest["input"])
        return {"status": "waiting", "at": newest["at"], "asking": asking}
    waiting = open_permissions(transcript, since=session["promptAt"])
    cards = [request["id"] for request in session["requests"] if request["kind"] == "permission"]
    if waiting and not cards:
        asking = permission_for(waiting[-1])
        return {"status": "waiting", "at": time_of(waiting[-1]), "asking": asking}
    return {"settled": cards[: max(0, len(cards) - len(waiting))]}  # They are asked in order.


def await_hook_row(transcript: str, fired: int | str) -> None:
    """Rows are written in batches, so those that led to a hook may not be on disk yet."""
    at = (parse_time(fired) or 0) if isinstance(fired, str) else fired / 1000
    deadline = time.monotonic() + _FLUSH_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and time.monotonic() < deadline:
        if time_of(next(rows_of(transcript, "hook.start"), {})) >= at - 0.0005:
            return
        time.sleep(0.01)


def final_message(transcript: str) -> str:
    for record in records_back(reader, transcript):
        if record["kind"] in ("turn_end", "message", "call", "prompt", "wake"):
            return record["text"] if record["kind"] in ("turn_end", "message") else ""
    return ""


def running_subagents(transcript: str) -> list[str]:
    running: dict[str, bool] = {}
    for row in rows_of(transcript, "subagent.started", "subagent.completed", "subagent.failed"):
        in_background = row["data"].get("executionMode") == "background"
        running.setdefault(row.get("agentId", ""), in_background)
    return [agent for agent, runs in running.items() if agent and runs]


def open_permissions(
    transcript: str, until: float | None = None, since: float = 0
) -> list[Payload]:
    """The rows of requests that have no answer, newest first."""
    answered, found = set(), []
    for row in rows_of(transcript, "permission.requested", "permission.completed"):
        if time_of(row) < since:
            break
        if row["type"] == "permission.completed":
            answered.add(row["data"]["requestId"])
        elif row["data"]["requestId"] not in answered and (until is None or time_of(row) <= until):
            found.append(row)
    return found


def _was_left(session: Session) -> bool:
    """After `/clear` the process lives on, and without hooks only its lock shows that."""
    process, folder = session["process"], os.path.dirname(session["transcript"])
    if "adopted" not in session or not process:
        return False
    return not os.path.exists(f"{folder}/inuse.{process['pid']}.lock")


def _was_rewound(session: Session) -> bool:
    for row in rows_of(session["transcript"], "session.info", "assistant.message"):
        if time_of(row) < session["turnAt"]:
            break
        if row["data"].get("infoType") == "rewind":
            return True
    return False


def _was_cut_out(session: Session) -> bool:
    """Esc before the model's first word takes the whole turn out of the file."""
    if modified_at(session["transcript"]) <= session["turnAt"]:
        return False
    for row in rows_of(session["transcript"], "session.start", "user.message", "hook.start"):
        if row["type"] != "hook.start":
            return time_of(row) < session["promptAt"]
        if row["data"].get("hookType") == "userPromptSubmitted":
            break  # The prompt's own row has yet to be written.
    return False
