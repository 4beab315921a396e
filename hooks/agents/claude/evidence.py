"""What Claude Code's status file says that its hooks do not."""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.sessions import DIALOGS
from agent_board.board.system.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Payload, Sighting

_DIALOG_WAITS = (
    "permission prompt",
    "input needed",
    "sandbox request",
    "worker request",
    "goal proposal",
)
_STATUS_DELAY = 2  # seconds from a turn's last row to its idle status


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


def is_in_terminal(status: Payload) -> bool:
    return status.get("kind") == "interactive" and status.get("entrypoint") == "cli"


def observe(session: Session) -> Sighting:
    process = None if session["endedAt"] else session["process"]
    status = status_file(session["transcript"], process["pid"], session["id"]) if process else {}
    if "status" not in status:  # An old release keeps none for a headless run.
        return {}
    at = status["statusUpdatedAt"] / 1000
    if status["status"] != "waiting":
        sighting: Sighting = {"status": "busy" if status["status"] == "busy" else "idle", "at": at}
        if session["headless"]:
            # An app is asked while our hook runs, and may have answered before that records it.
            sighting["settled"] = [r["id"] for r in session["requests"] if r["kind"] in DIALOGS]
        elif status["status"] == "idle" and _may_be_rewound(session, at):
            sighting["doubt"] = "rewind"
        return sighting
    if status.get("waitingFor") not in _DIALOG_WAITS:
        return {}
    sighting = {"status": "waiting", "at": at}
    if not session["requests"] and status["waitingFor"] in _DIALOG_WAITS[:2]:
        from agent_board.hooks.agents.claude.dialogs import request_for
        from agent_board.hooks.agents.shared.turns import current_turn, open_calls

        for call in open_calls(list(current_turn(session)))[:1]:
            sighting["asking"] = request_for(call["tool"], call["input"])
    return sighting


def _may_be_rewound(session: Session, idle_at: float) -> bool:
    """A rewind fires no hook and writes no row. Like any menu, it renews the status (2.1.358)."""
    asked = [each["at"] for each in session["requests"] if each["kind"] == "closing"]
    if not asked or idle_at < asked[0] + _STATUS_DELAY:
        return False
    from agent_board.hooks.agents.shared.turns import current_turn

    newest = next(current_turn(session), None)  # Another Stop hook may have been slow.
    return bool(newest and idle_at > newest["at"] + _STATUS_DELAY)
