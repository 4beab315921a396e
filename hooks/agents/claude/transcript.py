"""Claude Code's transcript, as of 2.1.358."""

from __future__ import annotations

from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.payloads import subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload, Record

ROW_SIGNS = (b'"type":"user"', b'"type":"assistant"', b'"turn_duration"')
# A command that the terminal carries out by itself, and its output. A skill's command looks the
# same, but the model's answer then shows that a turn began.
_LOCAL = ("<command-", "<local-command-", "<bash-")
_TOKENS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cacheRead": "cache_read_input_tokens",
    "cacheCreation": "cache_creation_input_tokens",
}


def records_of(row: Payload) -> Iterator[Record]:
    kind, at = row["type"], parse_time(row["timestamp"]) or 0
    if row.get("isSidechain"):
        return
    if kind == "system" and row["subtype"] == "turn_duration":
        yield {"kind": "turn_end", "at": at}
    elif kind in ("user", "assistant"):
        content = row["message"]["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        yield from (_user if kind == "user" else _assistant)(row, blocks, text, at)


def _user(row: Payload, blocks: list[Payload], text: str, at: float) -> Iterator[Record]:
    results = [block for block in blocks if block["type"] == "tool_result"]
    for block in results:
        failed = bool(block.get("is_error"))
        yield {"kind": "result", "at": at, "id": block["tool_use_id"], "failed": failed}
    if isinstance(result := row.get("toolUseResult"), dict) and "structuredPatch" in result:
        yield {"kind": "edit", "at": at, "path": result["filePath"]}
    if text.startswith("[Request interrupted by user"):
        yield {"kind": "interrupt", "at": at}
    elif text.startswith("Stop hook feedback"):
        yield {"kind": "continued", "at": at}
    elif text.startswith("<task-notification>"):
        # Background work has a task id; without one, a hook woke the session with a reply.
        yield {"kind": "wake" if "<task-id>" in text else "prompt", "at": at, "text": text}
    elif not (
        results or row.get("isMeta") or row.get("isCompactSummary") or text.startswith(_LOCAL)
    ):
        yield {"kind": "prompt", "at": at, "text": text}


def _assistant(row: Payload, blocks: list[Payload], text: str, at: float) -> Iterator[Record]:
    message = row["message"]
    if row.get("isApiErrorMessage"):
        yield {"kind": "error", "at": at, "text": text or row.get("error", "")}
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return
    if usage := message.get("usage"):
        tokens = {name: usage.get(key) or 0 for name, key in _TOKENS.items()}
        yield {
            "kind": "usage",
            "at": at,
            "id": message["id"],
            "model": message["model"],
            "tokens": tokens,
        }
    if text:
        yield {"kind": "message", "at": at, "text": text}
    for block in blocks:
        if block["type"] == "tool_use":
            call: Record = {"kind": "call", "at": at, "id": block["id"], "tool": block["name"]}
            yield {**call, "input": block["input"], "text": subject(block["input"])}
    if text and message.get("stop_reason") == "end_turn":
        yield {"kind": "turn_end", "at": at, "text": text}
