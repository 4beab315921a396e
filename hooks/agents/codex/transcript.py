"""Codex's rollout file, as of 0.177.4."""

from __future__ import annotations

from agent_board.board.core.diffs import hunks_of, patch_of_file
from agent_board.board.core.parsing import parse_json
from agent_board.board.core.times import LAST_TIME, parse_time
from agent_board.hooks.agents.codex.rollout import earlier_files as earlier_files
from agent_board.hooks.agents.codex.rollout import plan_ending
from agent_board.hooks.agents.shared.payloads import error_reason, subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload, Record

ROW_SIGNS = (
    *(b'"response_item"', b'"task_complete"', b'"turn_aborted"', b'"token_count"'),
    *(b'"UserMessage"', b'"user_message"', b'"FileChange"'),
    *(b'"AgentMessage"', b'"agent_message"', b'"Plan"'),
)
EDIT_SIGNS = (b'"FileChange"',)
_EXIT_CODES = ("Process exited with code ", "Exit code: ")


def records_of(row: Payload) -> Iterator[Record]:
    at, payload = parse_time(row["timestamp"]) or 0, row["payload"]
    if row["type"] == "response_item":
        yield from _item(payload, at)
    elif payload.get("type") == "task_complete":
        yield _ending(payload, at, is_old="ordinal" not in row)
    elif row["type"] == "event_msg":
        yield from _event(payload, at)


def tokens_of(used: Payload) -> dict[str, int]:
    """Its input includes what the cache gave and took, and its output includes reasoning."""
    read, written = used.get("cached_input_tokens", 0), used.get("cache_write_input_tokens", 0)
    fresh, output = max(0, used["input_tokens"] - read - written), used["output_tokens"]
    return {"input": fresh, "output": output, "cacheRead": read, "cacheCreation": written}


def _item(item: Payload, at: float) -> Iterator[Record]:
    if item["type"] == "message":
        # The agent's messages are read from events, since a compaction's summary looks like one.
        if item["role"] == "user" and _text(item["content"]).startswith("<hook_prompt"):
            yield {"kind": "continued", "at": at}
    elif item["type"].endswith("_output"):
        start = str(item.get("output"))[:200]
        codes = [start.partition(sign)[2][:1] for sign in _EXIT_CODES if sign in start]
        result: Record = {"kind": "result", "at": at, "id": item["call_id"]}
        # A code-mode script hands control back to the model while its calls still wait.
        yield {**result, "failed": codes[:1] > ["0"], "unfinished": "Script running" in start}
    elif "call_id" in item:
        given = parse_json(item["arguments"].encode()) if item.get("arguments") else {}
        call: Record = {"kind": "call", "at": at, "id": item["call_id"], "input": given}
        yield {**call, "tool": item.get("name", ""), "text": given.get("cmd") or subject(given)}


def _event(event: Payload, at: float) -> Iterator[Record]:
    kind = event["item"]["type"] if event["type"] == "item_completed" else event["type"]
    if kind == "UserMessage":
        yield {"kind": "prompt", "at": at, "text": _text(event["item"]["content"])}
    elif kind == "user_message":
        yield {"kind": "prompt", "at": at, "text": event["message"]}
    elif kind == "AgentMessage":
        yield {"kind": "message", "at": at, "text": _text(event["item"]["content"])}
    elif kind == "agent_message":
        yield {"kind": "message", "at": at, "text": event["message"]}
    elif kind == "Plan":
        plan = event["item"]["text"]
        yield {"kind": "message", "at": at, "text": plan, "ending": plan_ending(plan)}
    elif kind == "FileChange" and event["item"].get("status") not in ("failed", "declined"):
        for path, change in event["item"]["changes"].items():
            path = change.get("move_path") or path
            edit: Record = {"kind": "edit", "at": at, "path": path, "text": _patch(change)}
            # "Add File" also overwrites.
            yield {**edit, "content": change.get("content")} if change["type"] == "add" else edit
    elif kind == "turn_aborted":
        yield {"kind": "interrupt", "at": at}
    elif kind == "token_count":
        yield from _counts(event, at)


def _patch(change: Payload) -> str:
    if change["type"] == "update":
        return hunks_of(change["unified_diff"])
    return patch_of_file(change.get("content", ""), "+" if change["type"] == "add" else "-")


def _ending(event: Payload, at: float, *, is_old: bool) -> Record:
    if event.get("error"):
        from agent_board.hooks.agents.shared.limits import reset_time

        reason = error_reason(event["error"]["message"])
        return {"kind": "error", "at": at, "text": reason, "resets_at": reset_time(reason, at)}
    text = event.get("last_agent_message")
    # An old release, such as 0.142.5, keeps no error: its turn just ends without a message.
    return {
        "kind": "error" if is_old and text is None else "turn_end",
        "at": at,
        "text": text or "",
    }


def _counts(event: Payload, at: float) -> Iterator[Record]:
    if event.get("info"):
        # The same totals may be sent again, so they serve as the id.
        used, total = event["info"]["last_token_usage"], event["info"]["total_token_usage"]
        name = f"{total['total_tokens']} {total.get('output_tokens')}"
        yield {"kind": "usage", "at": at, "id": name, "tokens": tokens_of(used), "unsure": True}
    # An error's words give the time in Codex's own zone, without naming it.
    windows = [(event.get("rate_limits") or {}).get(name) for name in ("primary", "secondary")]
    resets = [w.get("resets_at") or 0 for w in windows if w and w["used_percent"] >= 100]
    if resets and at < max(resets) < LAST_TIME:
        yield {"kind": "limit", "at": at, "resets_at": max(resets)}


def _text(parts: list[Payload]) -> str:
    return "\n".join(part["text"] for part in parts if "text" in part)
