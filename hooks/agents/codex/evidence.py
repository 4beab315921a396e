"""What Codex's rollout file and session index say that its hooks do not."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.payloads import error_reason
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Evidence, Session
    from agent_board.hooks.recording.event import Payload

_AUTOMATIC_REVIEWERS = ("auto_review", "guardian_subagent")


def observe(session: Session) -> Evidence:
    if session["turn"] != "running":
        return {}
    evidence = _turn_ending(session["transcript"])
    if session["requests"]:
        evidence["settled"] = _settled(session)
    return evidence


def codex_home(transcript: str) -> str:
    """The rollout is CODEX_HOME/sessions/YYYY/MM/DD/FILE, so it names the session's own home."""
    return transcript.rpartition("/sessions/")[0]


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


def _turn_ending(transcript: str) -> Evidence:
    """No hook fires when the model's API fails."""
    for row in rows_with(transcript, b'"task_', b'"turn_aborted"', b'"response_item"'):
        event, at = row["payload"], parse_time(row["timestamp"]) or 0
        if event.get("type") == "task_complete" and event.get("error"):
            return {"status": "failed", "at": at, "reason": error_reason(event["error"]["message"])}
        if event.get("type") == "turn_aborted":
            return {"status": "interrupted", "at": at}
        if event.get("type") in ("task_started", "task_complete") or row["type"] == "response_item":
            return {"activeAt": at}
    return {}


def _settled(session: Session) -> list[str]:
    """No hook fires for a call that was refused, that failed, or that was left running."""
    unanswered: set[str] = set()
    answered: set[str] = set()
    all_answered_at = 0.0
    for at, item in reversed(list(_calls_of_turn(session))):
        call = digest(item["call_id"])
        if not item["type"].endswith("_output"):
            unanswered.add(call)
            continue
        unanswered.discard(call)
        answered.add(call)
        if not unanswered and not _is_script_still_running(item.get("output")):
            all_answered_at = at
    return [
        request["id"]
        for request in session["requests"]
        if request["kind"] in ("permission", "question") and not request["owner"]
        if request["call"] in answered or all_answered_at > request["at"]
    ]


def _calls_of_turn(session: Session) -> Iterator[tuple[float, Payload]]:
    """Tool calls and their outputs, newest first."""
    for row in rows_with(session["transcript"], b'"call_id"'):
        at = parse_time(row["timestamp"]) or 0
        if at < session["turnAt"]:
            return
        if row["type"] == "response_item" and "call_id" in row["payload"]:
            yield at, row["payload"]


def _is_script_still_running(output: object) -> bool:
    """A code-mode script hands control back to the model while its calls still wait."""
    return "Script running" in str(output)[:200]
