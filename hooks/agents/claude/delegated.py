"""What Claude Code's subagents edited. Their transcripts hold no patches, as of 2.1.358."""

from __future__ import annotations

from agent_board.board.core.diffs import patch_of_file
from agent_board.board.core.times import parse_time
from agent_board.board.system.files import list_folder, modified_at
from agent_board.hooks.agents.claude.transcript import EDITING_TOOLS
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Payload, Record

_CREATED, _UPDATED = "File created successfully at", " has been updated"
_CALLS = [f'"name":"{tool}"' for tool in EDITING_TOOLS]
_SIGNS = [each.encode() for each in (_CREATED, _UPDATED, *_CALLS)]


def subagent_edits(session: Session, within: int, since: float) -> Iterator[Record]:
    folder = f"{session['transcript'].removesuffix('.jsonl')}/subagents"
    names = [n for n in list_folder(folder, ".jsonl") if modified_at(f"{folder}/{n}") >= since]
    for name in names:
        results: dict[str, str] = {}
        for row in rows_with(f"{folder}/{name}", *_SIGNS, within=within // len(names)):
            try:
                yield from _edits(row, results)
            except (LookupError, TypeError, AttributeError):
                continue


def _edits(row: Payload, results: dict[str, str]) -> Iterator[Record]:
    """Rows come newest first, so a call's result is already among `results`."""
    for block in row["message"]["content"]:
        if block["type"] == "tool_result" and not block.get("is_error"):
            results[block["tool_use_id"]] = str(block["content"])
        elif block.get("name") in EDITING_TOOLS and (result := results.get(block["id"])):
            given, at = block["input"], parse_time(row["timestamp"]) or 0
            patch = patch_of_file(given["content"], "+") if result.startswith(_CREATED) else ""
            path, content = str(given["file_path"]), given.get("content")
            yield {"kind": "edit", "at": at, "path": path, "text": patch, "content": content}
