"""What Codex's daemon, locks and processes say. Its rollout records no dialog and no approval."""

from __future__ import annotations

import os

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import ends_on_question
from agent_board.board.system.processes import children_since, is_alive
from agent_board.hooks.agents.codex.rollout import is_locked, rewound_into
from agent_board.hooks.agents.codex.subagents import ended_subagents
from agent_board.hooks.agents.shared import payloads
from agent_board.hooks.agents.shared.turns import current_turn, open_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Request, Session
    from agent_board.hooks.recording.event import Event, Record, Sighting

# Codex opens a dialog only after its hooks have run, so a new request is not yet waiting.
_OPENING_SECONDS = 2


def observe(session: Session) -> Sighting:
    sighting: Sighting = {}
    is_loaded = bool(session["endedAt"]) and _is_loaded(session)
    may_be_rewound = (session["endedAt"] or "adopted" in session) and ends_on_question(session)
    if (is_loaded or may_be_rewound) and (rollout := rewound_into(session)):
        sighting["rewound"] = True
        if is_loaded:
            sighting["goes_on_in"], sighting["alive"] = rollout, True
    if session["endedAt"]:
        return sighting
    sighting["ended_subagents"] = ended_subagents(session)
    if session.get("locked") and is_alive(session["process"] or session.get("server")):
        sighting["alive"] = is_locked(session["transcript"], session["id"])
    dialogs = [each for each in session["requests"] if each["kind"] in ("permission", "question")]
    if dialogs:
        records = list(current_turn(session))
        sighting["settled"] = [
            request["id"]
            for request in dialogs
            if _has_result(request, records) or _was_answered(session, request)
        ]
    elif "adopted" in session and session["turn"] == "running":
        for call in open_calls(list(current_turn(session)))[:1]:
            if asking := _dialog_for(session, call):
                sighting.update({"status": "waiting", "at": call["at"], "asking": asking})
    return sighting


def _is_loaded(session: Session) -> bool:
    host = session["process"] or session.get("server")
    return is_locked(session["transcript"], session["id"]) and bool(is_alive(host))


def _has_result(request: Request, records: list[Record]) -> bool:
    """No hook fires for a call that was refused, that failed, or that was left running."""
    if request["owner"]:
        return False
    unanswered: set[str] = set()
    for record in reversed(records):
        if record["kind"] == "call":
            unanswered.add(record["id"])
        elif record["kind"] == "result":
            unanswered.discard(record["id"])
            is_last = not (unanswered or record.get("unfinished")) and record["at"] > request["at"]
            if is_last or digest(record["id"]) == request["call"]:
                return True
    return False


def _was_answered(session: Session, request: Request) -> bool:
    """No hook fires between an approval and the end of its command."""
    if session["process"]:
        command = request["questions"][0]["text"]
        return request["tool"] == "Bash" and _is_running(session, command, request["at"])
    return _daemon_waits(session, request["owner"] or session["id"], request["at"]) is False


def _dialog_for(session: Session, call: Record) -> Event | None:
    """The dialog that is open for a call without a result, in a session that fires no hook."""
    tool, given = call["tool"], call["input"]
    waits = _daemon_waits(session, session["id"], call["at"])
    if waits is False:
        return None
    if tool == "request_user_input":
        asking = payloads.dialog(tool, given, "question", payloads.questions(given["questions"]))
        return {**asking, "call": call["id"]}
    escalates = given.get("sandbox_permissions") == "require_escalated"
    if "cmd" in given and (
        waits or (escalates and not _is_running(session, given["cmd"], call["at"]))
    ):
        reason = {"description": given["justification"]} if "justification" in given else {}
        return payloads.permission("Bash", {"command": given["cmd"], **reason})
    questions = payloads.questions([{"question": "", "title": ""}])
    return {"kind": "ask", "request": "dialog", "questions": questions} if waits else None


def _daemon_waits(session: Session, thread: str, since: float) -> bool | None:
    """Whether the daemon has a dialog open for the thread; None if that is not known."""
    if session["process"] or not session["attended"]:
        return None
    from agent_board.hooks.agents.codex.daemon import recent_status  # Slow to import.

    status = recent_status(session, thread)
    if status and (status["waiting"] or status["at"] > since + _OPENING_SECONDS):
        return bool(status["waiting"])
    return None


def _is_running(session: Session, command: str, since: float) -> bool:
    process = session["process"] or session.get("server")
    if not process or not is_alive(process):
        return False
    from agent_board.board.core.cleaning import clean

    home = os.path.expanduser("~")
    start = clean(command, home).removesuffix("…")
    children = children_since(process["pid"], since, "CODEX_THREAD_ID")
    # A shell replaces itself with its last command.
    last = start.rpartition("&&")[2].rpartition(";")[2].replace('"', "").replace("'", "").strip()
    running = (clean(" ".join(words), home, 2000) for words in children)
    return any(start in each or (last and each.endswith(last)) for each in running)
