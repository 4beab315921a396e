"""Copilot CLI's past sessions: `session-state/ID/events.jsonl`, with its subagents' rows."""

from __future__ import annotations

import os
from contextlib import suppress

from agent_board.hooks.agents.copilot import transcript
from agent_board.hooks.agents.copilot.state import session_title, working_folder
from agent_board.hooks.agents.shared.listing import (
    entries_of,
    first_row,
    folders_from,
    listed,
    under_name,
)
from agent_board.hooks.agents.shared.transcripts import lines_from, rows_among

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed, Origin
    from agent_board.hooks.recording.event import Payload, Record


def config_folders() -> list[str]:
    return folders_from("COPILOT_HOME", "~/.copilot")


def transcripts(config_folder: str) -> Iterator[Listed]:
    for session in entries_of(f"{config_folder}/session-state"):
        for events in listed(f"{session.path}/events.jsonl"):
            name = ""
            with suppress(OSError):
                name = session_title(session.path)
            yield under_name(events, name)


def origin_of(address: str) -> Origin | None:
    above = os.path.dirname(address)
    folder = working_folder(above) or first_row(address, b"data")["data"]["context"]["cwd"]
    return {"session": os.path.basename(above), "folder": folder, "isSubagent": False}


def name_of(address: str, session_id: str) -> str:
    return session_title(os.path.dirname(address))


def whole_rows(address: str) -> Iterator[Payload] | None:
    from agent_board.hooks.agents.copilot import old_totals  # A listing has no need of it.

    if not old_totals.began_in_old_release(first_row(address, b"data")):
        return None
    return old_totals.with_requests(rows_among(worth_parsing(lines_from(address, 0))))


def worth_parsing(lines: Iterator[bytes]) -> Iterator[bytes]:
    result, edit = b'{"type":"tool.execution_complete"', transcript.EDIT_SIGNS[0]
    return (line for line in lines if not line.startswith(result) or edit in line)


def records_of(row: Payload) -> Iterator[Record]:
    data = row["data"]
    if row["type"] in ("session.start", "session.resume"):
        yield {"kind": "setting", "at": 0, "text": data["context"].get("branch") or ""}
    for record in transcript.records_of(row):
        # Its `cost` counts premium requests, not dollars. A fork's copies name their first session.
        if record["kind"] == "usage" and (accounting := data["usage"].get("accounting")):
            record["id"] = accounting.get("usageId") or record["id"]
            record["session"] = accounting.get("sourceSessionId", "")
        yield record
