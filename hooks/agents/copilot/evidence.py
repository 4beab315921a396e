"""What Copilot CLI's transcript says that its hooks do not."""

from __future__ import annotations

import os
import time

from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.copilot.names import DIALOG_TOOLS
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Evidence, Session
    from agent_board.hooks.recording.event import Payload

_FLUSH_SECONDS = 1.0
_TURN_ROWS = (
    *("user.message", "system.notification", "assistant.message", "tool.execution_"),
    *("abort", "session.error", "hook.start"),
)


def observe(session: Session) -> Evidence:
    """No hook fires for Esc, for an answer to a permission, or for an API error that is final."""
    if session["turn"] != "running" and not session["subagents"]:
        return {}
    evidence = _turn_state(session)
    if "status" in evidence or not evidence or session["endedAt"]:
        return evidence
    waiting = open_permissions(session["transcript"], since=session["promptAt"])
    cards = [request["id"] for request in session["requests"] if request["kind"] == "permission"]
    evidence["settled"] = cards[: max(0, len(cards) - len(waiting))]  # They are asked in order.
    if waiting and not cards:
        evidence["status"], evidence["at"] = "waiting", _time(waiting[0])
    return evidence


def await_hook_row(transcript: str, fired: int | str) -> None:
    """Rows are written in batches, so those that led to a hook may not be on disk yet."""
    at = (parse_time(fired) or 0) if isinstance(fired, str) else fired / 1000
    deadline = time.monotonic() + _FLUSH_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and time.monotonic() < deadline:
        if _time(next(_rows(transcript, "hook.start"), {})) >= at - 0.0005:
            return
        time.sleep(0.01)


def final_message(transcript: str) -> str:
    for row in _rows(transcript, "assistant.message", "user.message"):
        if "agentId" not in row:
            return str(row["data"].get("content", "")) if row["type"] != "user.message" else ""
    return ""


def running_subagents(transcript: str) -> list[str]:
    running: dict[str, bool] = {}
    for row in _rows(transcript, "subagent.started", "subagent.completed", "subagent.failed"):
        in_background = row["data"].get("executionMode") == "background"
        running.setdefault(row.get("agentId", ""), in_background)
    return [agent for agent, runs in running.items() if agent and runs]


def open_permissions(
    transcript: str, until: float | None = None, since: float = 0
) -> list[Payload]:
    """The rows of requests that have no answer, newest first."""
    answered, found = set(), []
    for row in _rows(transcript, "permission.requested", "permission.completed"):
        if _time(row) < since:
            break
        if row["type"] == "permission.completed":
            answered.add(row["data"]["requestId"])
        elif row["data"]["requestId"] not in answered and (until is None or _time(row) <= until):
            found.append(row)
    return found


def _turn_state(session: Session) -> Evidence:
    transcript = session["transcript"]
    for row in _rows(transcript, "session.start", *_TURN_ROWS):
        kind, at = row["type"], _time(row)
        if kind == "hook.start":
            if row["data"].get("hookType") == "userPromptSubmitted":
                return {"activeAt": at}
        elif at < session["promptAt"]:
            # Esc before the model's first word cuts the whole turn out of the file.
            changed = os.path.getmtime(transcript)
            return {"status": "interrupted", "at": changed} if changed > session["turnAt"] else {}
        elif kind == "abort" and "agentId" not in row:
            return {"status": "interrupted", "at": at}
        elif kind == "session.error" and "agentId" not in row:
            return {"status": "failed", "at": at, "reason": row["data"].get("message", "")}
        elif kind == "tool.execution_start" and row["data"].get("toolName") in DIALOG_TOOLS:
            return {"status": "waiting", "at": at}
        else:
            return {"activeAt": at}
    return {}


def _rows(transcript: str, *kinds: str) -> Iterator[Payload]:
    """Newest first. A kind may be the start of several."""
    for row in rows_with(transcript, *(f'{{"type":"{kind}'.encode() for kind in kinds)):
        if str(row.get("type")).startswith(kinds):
            yield row


def _time(row: Payload) -> float:
    return parse_time(row.get("timestamp", "")) or 0
