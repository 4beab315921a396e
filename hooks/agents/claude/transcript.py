"""Claude Code's transcript, as of 2.1.358."""

from __future__ import annotations

from agent_board.board.core.diffs import patch_of_file
from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.payloads import subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.hooks.recording.event import Payload, Record

_STOPPED = "hook_stopped_continuation"
ROW_SIGNS = (b'"type":"user"', b'"type":"assistant"', b'"type":"system"', _STOPPED.encode())
EDIT_SIGNS = (b'"structuredPatch"',)
EDITING_TOOLS = ("Write", "Edit", "MultiEdit")
AFTER_LIMIT = "Your claude.ai usage limit has reset."  # How Claude Code prompts itself to go on.
# A command that the terminal carries out by itself, and its output. A skill's command looks the
# same, but the model's answer then shows that a turn began.
_LOCAL = ("<command-", "<local-command-", "<bash-")


def records_of(row: Payload) -> Iterator[Record]:
    kind, at = row["type"], parse_time(row["timestamp"]) or 0
    if row.get("isSidechain"):
        return
    if kind == "system":
        yield from _system(row, at)
    elif kind == "attachment" and row[kind]["type"] == _STOPPED:
        if row[kind]["hookEvent"].startswith("PostTool"):  # As `stop` ends a turn.
            yield {"kind": "interrupt", "at": at}
    elif kind in ("user", "assistant"):
        content = row["message"]["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        yield from (_user if kind == "user" else _assistant)(row, blocks, text, at)


def usage_record(used: Payload, request: str, model: str, at: float) -> Record:
    tokens = {
        "input": used.get("input_tokens") or 0,
        "output": used.get("output_tokens") or 0,
        "cacheRead": used.get("cache_read_input_tokens") or 0,
        "cacheCreation": used.get("cache_creation_input_tokens") or 0,
    }
    return {"kind": "usage", "at": at, "id": request, "model": model, "tokens": tokens}


def _patch(result: Payload) -> str:
    if result.get("type") == "create":
        return patch_of_file(result["content"], "+")
    header = "@@ -{oldStart},{oldLines} +{newStart},{newLines} @@"
    hunks = ([header.format_map(hunk), *hunk["lines"]] for hunk in result["structuredPatch"])
    return "\n".join(map("\n".join, hunks))


def _system(row: Payload, at: float) -> Iterator[Record]:
    kind, text = row["subtype"], row.get("content", "")
    if kind == "turn_duration":
        yield {"kind": "turn_end", "at": at}
    elif kind == "informational" and text.startswith("UserPromptSubmit operation blocked"):
        yield {"kind": "turn_end", "at": at, "refused": True}
    elif kind == "scheduled_task_fire":
        yield {"kind": "wake", "at": at}
    elif kind == "stop_hook_summary" and _sends_on(row):
        yield {"kind": "continued", "at": at}
    elif kind == "informational" and "continue automatically" in text:
        yield {"kind": "limit", "at": at, "resumes": True}
    elif kind == "informational" and text.startswith("Automatic continue"):
        yield {"kind": "limit", "at": at, "resumes": False}  # It was cancelled, or gave up.


def _sends_on(summary: Payload) -> bool:
    """The feedback's own row can be older than our Stop hook; the summary follows every hook.

    Its errors include hooks that merely broke, and an old release does not say which those are.
    """
    broken = summary.get("failedHookErrorIndexes")
    blocked = broken is not None and len(summary["hookErrors"]) > len(broken)
    goes_on = blocked or summary.get("hookAdditionalContext")
    return bool(goes_on and not summary.get("preventedContinuation"))


def _user(row: Payload, blocks: list[Payload], text: str, at: float) -> Iterator[Record]:
    results = [block for block in blocks if block["type"] == "tool_result"]
    for block in results:
        failed = bool(block.get("is_error"))
        yield {"kind": "result", "at": at, "id": block["tool_use_id"], "failed": failed}
    if isinstance(result := row.get("toolUseResult"), dict) and "structuredPatch" in result:
        yield {"kind": "edit", "at": at, "path": result["filePath"], "text": _patch(result)}
    if text.startswith("[Request interrupted by user"):
        yield {"kind": "interrupt", "at": at}
    elif text.startswith(("Stop hook feedback", AFTER_LIMIT)):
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
        from agent_board.hooks.agents.shared.limits import reset_time

        reason = text or row.get("error", "")
        yield {"kind": "error", "at": at, "text": reason, "resets_at": reset_time(reason, at)}
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return
    if usage := message.get("usage"):
        yield usage_record(usage, message["id"], message["model"], at)
    if text:
        yield {"kind": "message", "at": at, "text": text}
    for block in blocks:
        if block["type"] == "tool_use":
            call: Record = {"kind": "call", "at": at, "id": block["id"], "tool": block["name"]}
            yield {**call, "input": block["input"], "text": subject(block["input"])}
    if text and message.get("stop_reason") == "end_turn":
        yield {"kind": "turn_end", "at": at, "text": text}
