"""What Claude Code's status file and transcript say that its hooks do not."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import read_bytes
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Session
    from agent_board.hooks.recording.event import Payload

_DIALOG_WAITS = (
    "permission prompt",
    "input needed",
    "sandbox request",
    "worker request",
    "goal proposal",
)


def observe(session: Session) -> Evidence:
    evidence = _status(session)
    if session["turn"] == "running" and evidence.get("status") not in ("busy", "waiting"):
        evidence.update(_turn_ending(session))
    return evidence


def session_title(transcript: str, pid: int, session_id: str) -> str:
    """The name from `/rename`, or the one that Claude Code made up; not its stand-in for those."""
    status = status_file(transcript, pid, session_id)
    return str(status.get("name", "")) if status.get("nameSource") in ("user", "auto") else ""


def status_file(transcript: str, pid: int, session_id: str) -> Payload:
    # The transcript is CONFIG/projects/PROJECT/ID.jsonl, so it names the session's own config.
    config = os.path.dirname(os.path.dirname(os.path.dirname(transcript)))
    try:
        status = parse_json(read_bytes(f"{config}/sessions/{pid}.json"))
    except (OSError, ValueError):
        return {}
    return status if isinstance(status, dict) and status.get("sessionId") == session_id else {}


def _status(session: Session) -> Evidence:
    process = None if session["endedAt"] else session["process"]
    status = status_file(session["transcript"], process["pid"], session["id"]) if process else {}
    if not status:
        return {}
    at = status["statusUpdatedAt"] / 1000
    if status["status"] == "waiting":
        return {"status": "waiting", "at": at} if status.get("waitingFor") in _DIALOG_WAITS else {}
    return {"status": "busy" if status["status"] == "busy" else "idle", "at": at}


def _turn_ending(session: Session) -> Evidence:
    """A headless run exits before its StopFailure hook; old versions have no Interrupt hook."""
    for row in rows_with(session["transcript"], b'"type":"user"', b'"type":"assistant"'):
        if row.get("isSidechain") or "message" not in row:
            continue
        at, content = parse_time(row["timestamp"]) or 0, row["message"]["content"]
        text = content if isinstance(content, str) else content[0].get("text", "")
        if row.get("isApiErrorMessage"):
            return {"status": "failed", "at": at, "reason": text or row.get("error", "")}
        if row["type"] == "user" and text.startswith("[Request interrupted by user"):
            return {"status": "interrupted", "at": at}
        return {"activeAt": at}
    return {}
