"""Claude Code's past sessions: `projects/FOLDER/ID.jsonl`, with subagents under `ID/subagents/`."""

from __future__ import annotations

import os
import re

from agent_board.board.core.times import parse_time
from agent_board.board.index.prices import FAST
from agent_board.hooks.agents.claude import transcript
from agent_board.hooks.agents.shared.listing import (
    entries_of,
    files_under,
    first_row,
    folders_from,
    listed,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed, Origin
    from agent_board.hooks.recording.event import Payload, Record

_SIDE_CALLS = "calls.jsonl.record"  # It holds the requests that compact a session.
_HEAD = 512  # bytes of a line, in which its first types come
_FIRST_TYPE = re.compile(
    rb'"type":"(?:(?P<silent>progress|attachment|api-request|file-history|queue-operation)'
    rb'|(?P<user>user")|(?P<message>message"|assistant")|[\w-]+")'
)
_MESSAGE = re.compile(rb'"id":"([^"]+)",[^[]*\[\{"type":"(\w+)"')  # and its first block
_RESULT = re.compile(rb'"tool_(?:use_id|result)"')
_EDITED = re.compile(rb'"(?:content":"(?:The file|File created) |filePath":|structuredPatch")')
_LONG_ROW = 2048
_PATCH = transcript.EDIT_SIGNS[0]
_BILLED = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cacheRead": "cacheReadInputTokens",
    "cacheCreation": "cacheCreationInputTokens",
}


def config_folders() -> list[str]:
    return folders_from("CLAUDE_CONFIG_DIR", "~/.claude")


def transcripts(config_folder: str) -> Iterator[Listed]:
    for project in entries_of(f"{config_folder}/projects"):
        for entry in entries_of(project.path):
            if entry.name.endswith(".jsonl"):
                yield from listed(entry.path)
            else:
                yield from files_under(f"{entry.path}/subagents", (".jsonl", _SIDE_CALLS), 3)


def origin_of(address: str) -> Origin | None:
    if not (row := first_row(address, b"cwd")):
        return None
    above, name = os.path.split(address)
    # An old release keeps its subagents' files beside the sessions'.
    is_subagent = name.startswith("agent-") or not os.path.dirname(above).endswith("/projects")
    session = row["sessionId"] if is_subagent else name.removesuffix(".jsonl")
    return {"session": session, "folder": row["cwd"], "isSubagent": is_subagent}


def name_of(address: str, session_id: str) -> str:
    return ""  # The name is among the transcript's rows.


def whole_rows(address: str) -> None:
    return None


def worth_parsing(lines: Iterator[bytes]) -> Iterator[bytes]:
    """A message has a row for each block, and only the last has its final usage."""
    held, held_id, held_block = b"", b"", b""
    for line in lines:
        found = _FIRST_TYPE.search(line, 0, _HEAD)
        kind = found and found.lastgroup
        if kind == "silent" or (kind == "user" and _is_plain_result(line)):
            continue
        message = _MESSAGE.search(line, 0, _HEAD) if kind == "message" else None
        message_id, block = message.groups() if message else (b"", b"")
        is_passing = held_block == b"thinking" or (held_block, block) == (b"text", b"tool_use")
        if held and not (is_passing and message_id == held_id):
            yield held
        held, held_id, held_block = line, message_id, block
    if held:
        yield held


def _is_plain_result(line: bytes) -> bool:
    """Searching every long output for a patch would take as long as all the parsing."""
    if not _RESULT.search(line, 0, _HEAD):
        return False
    return not (_EDITED.search(line, 0, 2 * _HEAD) if len(line) > _LONG_ROW else _PATCH in line)


def records_of(row: Payload) -> Iterator[Record]:
    return _assistant(row) if row["type"] == "assistant" else _other(row)


def _other(row: Payload) -> Iterator[Record]:
    kind = row["type"]
    if kind == "cost-state":
        is_guess = row.get("hasUnknownModelCost")
        totals = [_billed(model, used, is_guess) for model, used in row["modelUsage"].items()]
        yield {"kind": "bill", "at": 0, "id": str(row["startTime"]), "totals": totals}
    elif kind == "ai-title":
        yield {"kind": "name", "at": 0, "text": row["aiTitle"], "unsure": True}
    elif kind == "custom-title":
        yield {"kind": "name", "at": 0, "text": row["customTitle"]}
    elif kind == "attachment":
        yield from _compaction(row, row["attachment"])
    else:
        yield from transcript.records_of(row)
        if row.get("gitBranch", "HEAD") != "HEAD":
            yield {"kind": "setting", "at": 0, "text": row["gitBranch"]}


def _assistant(row: Payload) -> Iterator[Record]:
    message, at = row["message"], parse_time(row["timestamp"]) or 0
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return
    if used := message.get("usage"):
        usage = _usage(used, message["id"], message["model"], at)
        # A fork repeats its parent's rows, and each release has its own way of saying so.
        forked_from = row.get("requestSessionId") or row.get("forkedFrom", {}).get("sessionId")
        if session := forked_from or row.get("sessionId"):
            usage["session"] = session
        yield usage
    for block in message["content"]:
        if block["type"] == "text":
            yield {"kind": "message", "at": at, "text": block["text"]}
        elif block["type"] == "tool_use":
            yield {"kind": "call", "at": at}
            # A subagent's transcript has no patches, so its calls have to do.
            if row.get("isSidechain") and block["name"] in transcript.EDITING_TOOLS:
                yield {"kind": "edit", "at": at, "path": block["input"]["file_path"]}


def _usage(used: Payload, request: str, model: str, at: float) -> Record:
    priced_as = model + FAST if used.get("speed") == "fast" else model
    usage = transcript.usage_record(used, request, priced_as, at)
    usage["hour_writes"] = (used.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    return usage


def _compaction(row: Payload, call: Payload) -> Iterator[Record]:
    if call["type"] == "model_call" and call["source"] == "compact":
        if "sent" in call:
            yield {"kind": "setting", "at": 0, "model": call["sent"]["model"]}
        else:
            used = {**call["came"]["usage"], "speed": ""}  # Its model is in the other row.
            yield _usage(used, row["uuid"], "", parse_time(row["timestamp"]) or 0)


def _billed(model: str, used: Payload, is_guess: object) -> Record:
    return {
        "kind": "usage",
        "at": 0,
        "model": model.partition("[")[0],  # less the size of its window, as in `[1m]`
        "tokens": {name: used.get(key) or 0 for name, key in _BILLED.items()},
        "hour_writes": used.get("cacheCreationEphemeral1hInputTokens") or 0,
        "cost": 0 if is_guess else used.get("costUSD", 0),
    }
