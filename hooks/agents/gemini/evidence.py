"""What Gemini CLI's processes and error reports say that its hooks and its transcript do not."""

from __future__ import annotations

import os
import time

from agent_board.board.core.parsing import parse_json
from agent_board.board.system.files import read_bytes
from agent_board.board.system.processes import children_since, command_line, is_alive
from agent_board.hooks.agents.gemini.identity import SHELL_TOOL
from agent_board.hooks.agents.shared.payloads import error_reason, permission
from agent_board.hooks.agents.shared.transcripts import rows_with
from agent_board.hooks.agents.shared.turns import current_turn, open_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Sighting

_REPORT = "gemini-client-error-Turn.run-"
_REPORT_SECONDS = 10
_TOOLS = {"run_shell_command": SHELL_TOOL, "write_file": "Edit", "replace": "Edit"}
_SLOW_SECONDS = 30  # Until then, a tool whose work cannot be seen is taken to be working.


def observe(session: Session) -> Sighting:
    """No hook fires for a refusal or for an approval."""
    if session["turn"] != "running":
        return {}
    if not session["requests"]:
        return _editors_dialog(session) if _asks_an_editor(session) else {}
    approved = [
        request["id"]
        for request in session["requests"]
        if request["tool"] == SHELL_TOOL
        and _is_running(session, request["questions"][0]["text"], request["at"])
    ]
    spoke = (each["at"] for each in current_turn(session) if each["kind"] in ("message", "call"))
    return {"status": "busy", "at": next(spoke, 0), "settled": approved}


def _asks_an_editor(session: Session) -> bool:
    process = session["process"]
    if session["attended"] or not process or not is_alive(process):
        return False
    words = set(command_line(process["pid"]))
    return bool(words & {"--acp", "--experimental-acp"}) and words.isdisjoint(("--yolo", "-y"))


def _editors_dialog(session: Session) -> Sighting:
    """Under `--acp` no hook tells of a permission. Its sign is a call that is not getting done."""
    for call in open_calls(list(current_turn(session)))[:1]:
        tool, at = _TOOLS.get(call["tool"], call["tool"]), call["at"]
        if tool == SHELL_TOOL:
            waits = not _is_running(session, call["text"], at)
        else:
            waits = tool == "Edit" or (tool != "invoke_agent" and time.time() > at + _SLOW_SECONDS)
        if waits:
            return {"status": "waiting", "at": at, "asking": permission(tool, call["input"])}
    return {}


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


def _was_rolled_back(transcript: str) -> bool:
    for row in rows_with(transcript, b'"timestamp"', b'"$rewindTo"', b'"removeIds"'):
        return "$rewindTo" in row or bool(row.get("$patch", {}).get("removeIds"))
    return False


def _is_running(session: Session, command: str, since: float) -> bool:
    """An approved command leaves no trace until it ends, but for its shell."""
    process = session["process"]
    if not process or not is_alive(process):
        return False
    from agent_board.board.core.cleaning import clean

    home = os.path.expanduser("~")
    start = clean(command, home).removesuffix("…")
    children = children_since(process["pid"], since, "GEMINI_CLI_IN_SHELL")
    return any(start in clean(" ".join(words[1:]), home, 2000) for words in children)
