"""What is looked up in Codex's rollout file, its session index and its locks."""

from __future__ import annotations

import os

from agent_board.board.system.files import list_folder, modified_at
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Question, Session
    from agent_board.hooks.recording.event import Event, Payload

_AUTOMATIC_REVIEWERS = ("auto_review", "guardian_subagent")


def codex_home(transcript: str) -> str:
    """The rollout is CODEX_HOME/sessions/YYYY/MM/DD/FILE, so it names the session's own home."""
    return transcript.rpartition("/sessions/")[0]


def is_locked(transcript: str, session_id: str) -> bool:
    """Codex keeps this file for as long as it has the thread loaded. Old releases have none."""
    return os.path.exists(lock_file(transcript, session_id))


def lock_file(transcript: str, session_id: str) -> str:
    return f"{codex_home(transcript)}/thread-writer-locks/{session_id}.lock"


def rollout_of(session: Session, thread: str) -> str:
    """Of one of the session's subagents; "" if there is none."""
    return next((each for each in _since(session) if each.endswith(f"-{thread}.jsonl")), "")


def rewound_into(session: Session) -> str:
    """To rewind, Codex ends the session, and goes on in a new rollout named after it (0.177.4)."""
    later = (each for each in _since(session) if f"-{session['id']}_" in each)
    newest = max(later, default="")
    is_new = newest > session["transcript"] and modified_at(newest) > session["turnAt"]
    return newest if is_new else ""


def earlier_files(session: Session) -> Iterator[tuple[str, int]]:
    """The rollouts that rewinds left behind. Each new one names the place that it goes on from."""
    path = session["transcript"]
    if f"-{session['id']}_" not in path:
        return
    base = _history_base(path)
    for day in _newest_first(f"{codex_home(path)}/sessions", depth=3):
        own = (f"{day}/{name}" for name in list_folder(day, ".jsonl") if session["id"] in name)
        for each in sorted(filter(path.__gt__, own), reverse=True):
            if each.endswith(f"{base.get('thread_id')}.jsonl"):
                end, base = base.get("end_byte_offset"), _history_base(each)
                yield each, end if isinstance(end, int) else 0
            else:
                yield each, 0
            if each.endswith(f"-{session['id']}.jsonl"):
                return


def _history_base(path: str) -> Payload:
    from agent_board.hooks.agents.shared.listing import first_row

    try:
        payload = first_row(path, b"payload").get("payload")
    except OSError:
        return {}
    base = payload.get("history_base") if isinstance(payload, dict) else None
    return base if isinstance(base, dict) else {}


def _since(session: Session) -> Iterator[str]:
    """The rollouts of the day on which the session's own began, and of later days."""
    for day in _newest_first(f"{codex_home(session['transcript'])}/sessions", depth=3):
        if day < os.path.dirname(session["transcript"]):
            return
        yield from (f"{day}/{name}" for name in list_folder(day, ".jsonl"))


def _newest_first(folder: str, depth: int) -> Iterator[str]:
    for name in sorted(filter(str.isdigit, list_folder(folder, "")), reverse=True):
        path = f"{folder}/{name}"
        yield from _newest_first(path, depth - 1) if depth > 1 else [path]


def session_title(transcript: str, session_id: str) -> str:
    index = f"{codex_home(transcript)}/session_index.jsonl"
    for row in rows_with(index, session_id.encode(), within=MIB // 16):
        return str(row.get("thread_name") or "")
    return ""


def has_automatic_reviewer(transcript: str) -> bool:
    for row in rows_with(transcript, b'"turn_context"', within=64 * MIB):
        if row.get("type") == "turn_context":
            return row["payload"].get("approvals_reviewer") in _AUTOMATIC_REVIEWERS
    return False


def proposed_plan(transcript: str, turn_id: str | None) -> str:
    for row in rows_with(transcript, b'"Plan"', within=MIB // 4):
        event = row.get("payload", {})
        if event.get("type") == "item_completed" and event["item"].get("type") == "Plan":
            return str(event["item"].get("text", "")) if event.get("turn_id") == turn_id else ""
    return ""


def plan_ending(plan: str) -> Event:
    """A dialog follows a turn of Plan mode. These are its words, and no hook announces it."""
    options = ["Yes, implement this plan", "No, stay in Plan mode"]
    question: Question = {"text": "Implement this plan?", "note": plan, "options": options}
    return {"kind": "turn_end", "tool": "plan", "questions": [question]}
