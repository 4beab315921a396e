"""What Gemini CLI's transcript and child processes say that its hooks do not."""

from __future__ import annotations

import os
import time

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.sessions import DIALOGS
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import read_bytes
from agent_board.board.system.processes import children_since, is_alive
from agent_board.hooks.agents.gemini.identity import SHELL_TOOL
from agent_board.hooks.agents.shared.payloads import error_reason
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Request, Session
    from agent_board.hooks.recording.event import Payload, Sighting

_ERROR = "[API Error: "
_REPORT = "gemini-client-error-Turn.run-"
_REPORT_SECONDS = 10
_CANCELLED = "Request cancelled."


def observe(session: Session) -> Sighting:
    """No hook fires for Esc, for a refusal or for an approval."""
    if session["turn"] != "running":
        return {}
    message = last_message(session["transcript"])
    at = parse_time(message.get("timestamp", "")) or 0
    if message.get("type") == "info":
        return {"status": "interrupted", "at": at}
    if message.get("type") == "error":
        return {"status": "failed", "at": at, "reason": error_of(message)}
    settled = [
        request["id"]
        for request in session["requests"]
        if request["kind"] in DIALOGS and (request["at"] < at or _is_running(session, request))
    ]
    return {"activeAt": at, "settled": settled}


def last_message(transcript: str) -> Payload:
    """The newest prompt, model message, API error or notice of a cancellation."""
    messages = filter(_is_message, rows_with(transcript, b'"timestamp"'))
    last = next(messages, {})
    if not last.get("toolCalls"):
        return last
    # A message is written again as each of its calls ends, which may be after a cancellation.
    before = next((row for row in messages if row["id"] != last["id"]), last)
    return max(last, before, key=lambda row: str(row["timestamp"]))


def error_of(message: Payload) -> str:
    return error_reason(message["content"].removeprefix(_ERROR).removesuffix("]"))


def headless_error(transcript: str) -> str | None:
    """Why a headless run that is ending now has failed, if it has.

    The transcript shows only that the last request was taken back, as it is after Ctrl-C too.
    A failure also leaves a report among the temporary files.
    """
    if not _was_rolled_back(transcript):
        return None
    folder = os.environ.get("TMPDIR") or os.environ.get("TMP") or os.environ.get("TEMP") or "/tmp"
    try:
        path = f"{folder}/{max(name for name in os.listdir(folder) if name.startswith(_REPORT))}"
        found = os.lstat(path)
        if found.st_uid != os.getuid() or time.time() - found.st_mtime > _REPORT_SECONDS:
            return None
        return error_reason(parse_json(read_bytes(path))["error"]["message"])
    except (OSError, ValueError, LookupError):
        return None


def _is_message(row: Payload) -> bool:
    kind, content = row.get("type"), row.get("content", "")
    if kind == "user":
        return isinstance(content, str) or not any("functionResponse" in part for part in content)
    return (
        kind == "gemini"
        or (kind == "error" and str(content).startswith(_ERROR))
        or (kind == "info" and content == _CANCELLED)
    )


def _was_rolled_back(transcript: str) -> bool:
    for row in rows_with(transcript, b'"timestamp"', b'"$rewindTo"', b'"removeIds"'):
        return "$rewindTo" in row or bool(row.get("$patch", {}).get("removeIds"))
    return False


def _is_running(session: Session, request: Request) -> bool:
    """An approved command leaves no trace until it ends, but for its shell."""
    process = session["process"]
    if request["tool"] != SHELL_TOOL or not process or not is_alive(process):
        return False
    from agent_board.board.core.cleaning import clean

    command = request["questions"][0]["text"].removesuffix("…")
    children = children_since(process["pid"], request["at"], "GEMINI_CLI_IN_SHELL")
    scripts = (" ".join(words[1:]) for words in children)
    return any(command in clean(script, os.path.expanduser("~"), 2000) for script in scripts)
