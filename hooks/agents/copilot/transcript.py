"""Copilot CLI's `events.jsonl`, as of 1.0.102."""

from __future__ import annotations

from agent_board.board.core.diffs import hunks_of
from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.payloads import subject
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload, Record

ROW_SIGNS = (
    *(b'"user.message"', b'"assistant.message"', b'"tool.execution_'),
    *(b'"session.usage_record"', b'"session.error"', b'"abort"'),
)
EDIT_SIGNS = (b'"fileEdits"',)


def records_of(row: Payload) -> Iterator[Record]:
    kind, data, at = row["type"], row["data"], time_of(row)
    if kind == "session.usage_record":
        yield _usage(row["id"], data["usage"], at)
    elif "agentId" not in row:
        yield from _of_main_agent(kind, data, at)
    for edit in data.get("fileEdits", ()):
        yield {"kind": "edit", "at": at, "path": edit["path"], "text": _patch(data, edit["path"])}


def read_prompt(text: str) -> str | None:
    """The person's own words; None when Copilot itself began the turn."""
    if text.startswith("<system_notification>"):
        return None
    if text.startswith("[[PLAN]]"):
        return text.removeprefix("[[PLAN]]").split("\n\nMy request: ", 1)[-1].lstrip()
    return text


def rows_of(transcript: str, *kinds: str) -> Iterator[Payload]:
    """Newest first, for what records cannot say."""
    for row in rows_with(transcript, *(f'{{"type":"{kind}"'.encode() for kind in kinds)):
        if row.get("type") in kinds:
            yield row


def time_of(row: Payload) -> float:
    return parse_time(row.get("timestamp", "")) or 0


def _of_main_agent(kind: str, data: Payload, at: float) -> Iterator[Record]:
    if kind == "user.message" and not data.get("source", "").startswith("skill"):
        said = read_prompt(data["content"])
        yield {"kind": "wake" if said is None else "prompt", "at": at, "text": said or ""}
    elif kind == "assistant.message":
        if text := data["content"]:
            yield {"kind": "message", "at": at, "text": text}
        # Its own `assistant.turn_end` follows every request to the model.
        if not data.get("toolRequests") and data.get("phase") != "commentary":
            yield {"kind": "turn_end", "at": at, "text": text}
    elif kind == "tool.execution_start":
        given = data.get("arguments")
        call: Record = {"kind": "call", "at": at, "id": data["toolCallId"], "input": given}
        yield {**call, "tool": data["toolName"], "text": subject(given)}
    elif kind == "tool.execution_complete":
        failed = not data["success"] or bool(data.get("shellExecution", {}).get("exitCode"))
        yield {"kind": "result", "at": at, "id": data["toolCallId"], "failed": failed}
    elif kind == "abort":
        yield {"kind": "interrupt", "at": at}
    elif kind == "session.error":
        yield {"kind": "error", "at": at, "text": data.get("message", "")}


def _patch(data: Payload, path: str) -> str:
    diffs = data.get("result", {}).get("detailedContent", "").split("\ndiff --git ")
    return "".join(hunks_of(each) for each in diffs if each.partition("\n")[0].endswith(path))


def _usage(row_id: str, used: Payload, at: float) -> Record:
    read, written = used.get("cacheReadTokens", 0), used.get("cacheWriteTokens", 0)
    tokens = {"input": max(0, used["inputTokens"] - read - written), "output": used["outputTokens"]}
    tokens |= {"cacheRead": read, "cacheCreation": written}
    return {"kind": "usage", "at": at, "id": row_id, "model": used["model"], "tokens": tokens}
