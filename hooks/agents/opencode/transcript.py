"""OpenCode's messages, as of 1.19.5 and 2.2.5."""

from __future__ import annotations

from agent_board.board.core.diffs import hunks_of, patch_of_file
from agent_board.board.system.processes import is_alive
from agent_board.hooks.agents.opencode.database import messages
from agent_board.hooks.agents.shared.payloads import subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Payload, Record

ROW_SIGNS = EDIT_SIGNS = ()
_ABORTED = ("MessageAbortedError", "aborted")
# In version 1 these stop the turn, and its message has no error of its own.
_REFUSALS = (
    "The user rejected permission to use this specific tool call.",
    "The user dismissed this question",
)
_PATCHING = ("apply_patch", "patch")
_PATH_KEYS = ("filePath", "movePath", "path", "file")


def is_ahead(session: Session) -> bool:
    """The plugin misses nothing while it runs, but OpenCode can exit before a turn's last event."""
    if "adopted" in session:
        return True
    if session["turn"] != "running":
        return False
    return (
        bool(session["endedAt"]) or is_alive(session["process"] or session.get("server")) is False
    )


def rows_back(address: str) -> Iterator[Payload]:
    return (row for row, _ in messages(address, newest_first=True))


def rows_from(address: str, offset: int) -> Iterator[tuple[Payload, int]]:
    """A message changes in place until it is complete, so it waits, as half a line does."""
    held: list[tuple[Payload, int]] = []
    for row, place in messages(address, offset, newest_first=False):
        is_models = row["role"] == "assistant"
        if is_models:  # A killed process never completed the one before.
            yield from held
            held = []
        # Version 1 writes a prompt's text just after its message.
        is_whole = "completed" in str(row.get("time")) if is_models else row.get("content") != []
        if held or not is_whole:
            held.append((row, place))
        else:
            yield row, place


def records_of(row: Payload) -> Iterator[Record]:
    parts, times = row.get("content", ()), row["time"]
    began, at = times["created"] / 1000, times.get("completed", times["created"]) / 1000
    said = (p["text"] for p in parts if p["type"] == "text" and not p.get("synthetic"))
    text = row.get("text") or "\n".join(said)
    if row["role"] == "user" and text:
        yield {"kind": "prompt", "at": began, "text": text}
    if row["role"] != "assistant":
        return
    if row.get("summary"):
        text = ""  # Version 1 wrote it for itself, as it compacted.
    if text:
        yield {"kind": "message", "at": began, "text": text}
    tools = [part for part in parts if part["type"] == "tool"]
    for part in tools:
        if part["state"]["status"] in ("running", "completed", "error"):
            yield from tool_records(part)
    if row.get("tokens", {}).get("output"):
        yield _usage(row, at)
    if error := row.get("error"):
        if (error.get("name") or error.get("type")) in _ABORTED:
            yield {"kind": "interrupt", "at": at}
        else:
            yield {"kind": "error", "at": at, "text": error.get("data", error).get("message", "")}
    elif "completed" in times and any(part["state"].get("error") in _REFUSALS for part in tools):
        yield {"kind": "interrupt", "at": at}
    elif row.get("finish") in ("stop", "length") and (text or not (tools or row.get("summary"))):
        yield {"kind": "turn_end", "at": at, "text": text}


def tool_records(part: Payload) -> Iterator[Record]:
    state, tool = part["state"], part.get("tool") or part["name"]
    times, given = state.get("time") or part["time"], state["input"]
    call_id = part.get("callID") or part["id"]
    began = (times.get("start") or times["created"]) / 1000
    call: Record = {"kind": "call", "at": began, "id": call_id, "tool": tool, "input": given}
    yield {**call, "text": given.get("filePath") or subject(given)}
    if state["status"] != "running":
        at = (times.get("end") or times.get("completed", 0)) / 1000 or began
        failed = state["status"] == "error" or bool(state.get("metadata", {}).get("exit"))
        yield {"kind": "result", "at": at, "id": call_id, "failed": failed}
        for path, patch in () if failed else _edited(tool, state):
            content = given.get("content") if tool == "write" else None
            yield {"kind": "edit", "at": at, "path": path, "text": patch, "content": content}


def _edited(tool: str, state: Payload) -> list[tuple[str, str]]:
    """Each path with its patch. Version 2 may give a path relative to the session's folder."""
    about, given = state.get("metadata", {}), state["input"]
    if tool in _PATCHING:
        files = about.get("files", [])
    elif tool == "edit":
        files = [{**given, "patch": about.get("diff") or about.get("files", [{}])[0].get("patch")}]
    elif tool == "write":  # What it overwrote is not recorded.
        is_new = about.get("exists") is False or "Created file" in str(state.get("content"))
        files = [{**given, "patch": patch_of_file(given.get("content", ""), "+") if is_new else ""}]
    else:
        return []
    return [
        (each[key], hunks_of(each.get("patch") or ""))
        for each in files
        for key in _PATH_KEYS
        if each.get(key)
    ]


def _usage(row: Payload, at: float) -> Record:
    used, model = row["tokens"], row.get("modelID") or row["model"]["id"]
    tokens = {"input": used["input"], "output": used["output"] + used["reasoning"]}
    tokens |= {"cacheRead": used["cache"]["read"], "cacheCreation": used["cache"]["write"]}
    return {"kind": "usage", "at": at, "id": row["id"], "model": model, "tokens": tokens}
