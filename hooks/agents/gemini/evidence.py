"""What Gemini CLI's processes and error reports say that its hooks and its transcript do not."""

from __future__ import annotations

import os
import time

from agent_board.board.core.parsing import parse_json
from agent_board.board.core.sessions import ends_on_question
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import modified_at, read_bytes
from agent_board.board.system.processes import children_since, command_line, is_alive
from agent_board.hooks.agents.gemini.dialogs import dialog_of
from agent_board.hooks.agents.gemini.identity import DIALOG_TOOLS, EDITOR_OPTIONS, SHELL_TOOL
from agent_board.hooks.agents.shared.payloads import error_reason, permission
from agent_board.hooks.agents.shared.transcripts import rows_with
from agent_board.hooks.agents.shared.turns import current_turn, open_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Event, Payload, Record, Sighting

_REPORT = "gemini-client-error-Turn.run-"
_REPORT_SECONDS = 10
_UNTRUSTED = "<untrusted_context>\n"
_CANCELLED = ("Command was cancelled by user before it could complete.", "Tool call aborted")
_TOOLS = {"run_shell_command": SHELL_TOOL, "write_file": "Edit", "replace": "Edit"}
# Gemini's own policy allows these, so they are slow and not blocked.
_NEVER_ASKING = (
    "glob",
    "grep_search",
    "list_directory",
    "read_file",
    "google_web_search",
    "codebase_investigator",
    "cli_help",
    "read_mcp_resource",
)
_SLOW_SECONDS = 30  # Until then, a tool whose work cannot be seen is taken to be working.


def observe(session: Session) -> Sighting:
    """No hook fires for a refusal or for an approval."""
    if "adopted" in session:
        from agent_board.hooks.agents.gemini.unhooked import observe_terminal

        if sighting := observe_terminal(session):
            return sighting
    if session["turn"] != "running":
        return {"rewound": ends_on_question(session) and _was_rewound(session)}
    if not session["requests"]:
        return _unreported_dialog(session)
    approved = [
        request["id"]
        for request in session["requests"]
        if request["tool"] == SHELL_TOOL
        and _is_running(session, request["questions"][0]["text"], request["at"])
    ]
    spoke = (each["at"] for each in current_turn(session) if each["kind"] in ("message", "call"))
    return {"status": "busy", "at": next(spoke, 0), "settled": approved}


def _unreported_dialog(session: Session) -> Sighting:
    """No hook tells of a dialog in an editor or an adopted session.

    Its sign is a call that is not getting done. To cancel it in an editor changes nothing.
    """
    process, is_adopted = session["process"], "adopted" in session
    if session["headless"] or (session["attended"] and not is_adopted):
        return {}
    if not process or not is_alive(process):
        return {}
    words = {part for word in command_line(process["pid"]) for part in word.split("=")}
    in_editor = not EDITOR_OPTIONS.isdisjoint(words)
    if in_editor and _was_cancelled(session["transcript"]):
        return {"status": "interrupted", "at": modified_at(session["transcript"])}
    calls = open_calls(list(current_turn(session))) if in_editor or is_adopted else []
    # An editor's calls are run and recorded one by one; a terminal's are recorded together.
    calls = calls[:1] if in_editor else calls
    if any(_tool(c) == SHELL_TOOL and _is_running(session, c["text"], c["at"]) for c in calls):
        return {}
    allows_all = not words.isdisjoint(("--yolo", "-y", "yolo"))
    for call in calls:
        if asking := _dialog_for(session, call, in_editor=in_editor, allows_all=allows_all):
            is_plain = _tool(call) in (SHELL_TOOL, "Edit", *DIALOG_TOOLS) and len(calls) == 1
            sighting: Sighting = {"status": "waiting", "at": call["at"]}
            if call["tool"] != "invoke_agent":  # What a subagent may be asking is not known.
                sighting["asking"] = asking
            return {**sighting, "unconfirmed": in_editor or not is_plain}
    return {}


def _dialog_for(
    session: Session, call: Record, *, in_editor: bool, allows_all: bool
) -> Event | None:
    tool = _tool(call)
    if tool in DIALOG_TOOLS:
        project = os.path.dirname(os.path.dirname(session["transcript"]))
        return dialog_of(tool, call["input"], f"{project}/{session['id']}/plans")
    # An editor is not asked for a subagent's permissions, while a terminal is.
    if allows_all or tool in _NEVER_ASKING or (in_editor and tool == "invoke_agent"):
        return None
    is_late = tool in (SHELL_TOOL, "Edit") or time.time() > call["at"] + _SLOW_SECONDS
    return permission(tool, call["input"]) if is_late else None


def _tool(call: Record) -> str:
    return _TOOLS.get(call["tool"], call["tool"])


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


def _was_cancelled(transcript: str) -> bool:
    """An editor's cancel takes back the request to the model, or ends the running tool."""
    answers = (
        str(answer).removeprefix(_UNTRUSTED)
        for call in _last_row(transcript).get("toolCalls", ())
        for part in call.get("result") or ()
        for answer in part.get("functionResponse", {}).get("response", {}).values()
    )
    is_cut = any(answer.startswith(_CANCELLED) for answer in answers)
    return is_cut or _was_rolled_back(transcript)


def _was_rolled_back(transcript: str) -> bool:
    row = _last_row(transcript)
    return "$rewindTo" in row or bool(row.get("$patch", {}).get("removeIds"))


def _last_row(transcript: str) -> Payload:
    return next(rows_with(transcript, b'"timestamp"', b'"$rewindTo"', b'"removeIds"'), {})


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


def _was_rewound(session: Session) -> bool:
    """The row for that has no time, so its place among the others must tell."""
    for row in rows_with(session["transcript"], b'"$rewindTo"', b'"timestamp"'):
        if "$rewindTo" in row:
            return True
        if "timestamp" in row and (parse_time(str(row["timestamp"])) or 0) <= session["turnAt"]:
            break
    return False
