"""What Codex's daemon says: no hook fires between an approval and the end of its command."""

import time

from agent_board.board.core.shapes import Evidence, Session
from agent_board.board.model.session_rows import FRESH
from agent_board.hooks.agents.codex.daemon import recent_status, thread_of

# Codex opens a dialog only after its hooks have run, so a new request is not yet waiting.
_OPENING_SECONDS = 2


def improve(session: Session, evidence: Evidence) -> Evidence:
    if session["endedAt"]:
        return evidence
    closed = [
        request["id"]
        for request in session["requests"]
        if request["kind"] in ("permission", "question")
        and (status := recent_status(session, thread_of(session, request)))
        and not status["waiting"]
        and status["at"] > request["at"] + _OPENING_SECONDS
    ]
    if closed:
        evidence["settled"] = [*evidence.get("settled", ()), *closed]
    quiet = time.time() - max(session["updated"], evidence.get("activeAt", 0))
    if session["turn"] == "running" and "status" not in evidence and quiet > FRESH:
        status = recent_status(session, session["id"])
        if status and status["type"] == "active" and not status["waiting"]:
            evidence["status"], evidence["at"] = "busy", session["turnAt"]
    return evidence
