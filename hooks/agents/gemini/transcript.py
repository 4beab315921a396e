"""Gemini CLI's transcript, as of 0.72.0.

A model's message is written once without its calls, again with them, and again as they end.
"""

from __future__ import annotations

from agent_board.board.core.diffs import hunks_of
from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.payloads import error_reason, subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload, Record

ROW_SIGNS = (b'"timestamp"',)
EDIT_SIGNS = (b'"fileDiff"',)
_ERROR = "[API Error: "
_BY_A_HOOK = ("Agent execution blocked", "Agent execution stopped")
_NOT_PROMPTS = ("<session_context>", "<state_snapshot>", "I ran the following shell command:")
# These results are written after the notice that ends the turn, and must not hide it.
_CANCELLED = "[Operation Cancelled]"


def records_of(row: Payload) -> Iterator[Record]:
    kind, content, at = row["type"], row["content"], parse_time(row["timestamp"]) or 0
    if kind == "user":
        yield from _user([{"text": content}] if isinstance(content, str) else content, at)
    elif kind == "gemini" and row.get("toolCalls"):
        yield from _calls(row["toolCalls"])
    elif kind == "gemini" and isinstance(content, str):  # Gemini's own stand-ins are lists.
        yield from _message(row, at)
    elif kind == "error" and content.startswith(_ERROR):
        reason = error_reason(content.removeprefix(_ERROR).removesuffix("]"))
        yield {"kind": "error", "at": at, "text": reason}
    elif kind == "info" and content == "Request cancelled.":
        yield {"kind": "interrupt", "at": at}
    elif kind in ("warning", "info") and content.startswith(_BY_A_HOOK):
        yield {"kind": "turn_end", "at": at}  # If the hook sends it on, a prompt follows.


def without_context(prompt: str) -> str:
    """What a hook adds for the model comes before a headless run's prompt, or stands alone."""
    if prompt.startswith("<hook_context>"):
        return prompt.partition("</hook_context>")[2].lstrip()
    return prompt


def _user(parts: list[Payload], at: float) -> Iterator[Record]:
    results = [part["functionResponse"] for part in parts if "functionResponse" in part]
    for result in results:
        error = result["response"].get("error")
        if error and not error.startswith(_CANCELLED):
            yield {"kind": "result", "at": at, "id": result["id"], "failed": True}
    text = "\n".join(without_context(part.get("text", "")) for part in parts).strip()
    if text and not (results or text.startswith(_NOT_PROMPTS)):
        # Compressing the history writes old prompts again, with new ids and times.
        yield {"kind": "prompt", "at": at, "text": text, "unsure": True}


def _message(row: Payload, at: float) -> Iterator[Record]:
    if used := row.get("tokens"):
        cached = used.get("cached", 0)
        tokens = {
            "input": used["input"] + used.get("tool", 0) - cached,
            "output": used["output"] + used.get("thoughts", 0),
            "cacheRead": cached,
            "cacheCreation": 0,
        }
        yield {"kind": "usage", "at": at, "id": row["id"], "model": row["model"], "tokens": tokens}
    if text := row["content"]:
        yield {"kind": "message", "at": at, "text": text}
        # Nothing marks the last message. If it has calls, the very next row takes this back.
        yield {"kind": "turn_end", "at": at, "text": text}


def _calls(calls: list[Payload]) -> Iterator[Record]:
    """Only what this writing of the message adds. An error comes in the next user row."""
    statuses = {call["status"] for call in calls}
    if "cancelled" in statuses:
        return
    newest = max(call["timestamp"] for call in calls)
    for call in calls:
        at, given = parse_time(call["timestamp"]) or 0, call["args"]
        if statuses == {"scheduled"}:
            record: Record = {"kind": "call", "at": at, "id": call["id"], "tool": call["name"]}
            yield {**record, "input": given, "text": subject(given)}
        elif call["status"] == "success" and call["timestamp"] == newest:
            # Only a command that fails is told its exit code.
            failed = "command" in given and "\\nExit Code: " in str(call.get("result"))
            yield {"kind": "result", "at": at, "id": call["id"], "failed": failed}
            if isinstance(shown := call.get("resultDisplay"), dict) and "fileDiff" in shown:
                patch = hunks_of(shown["fileDiff"])
                yield {"kind": "edit", "at": at, "path": shown["filePath"], "text": patch}
