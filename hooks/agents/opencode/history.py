"""OpenCode's past sessions, in its database. Messages change in place, so each is read whole."""

from __future__ import annotations

import os
import time

from agent_board.board.core.times import HOUR
from agent_board.board.system.files import modified_at
from agent_board.hooks.agents.opencode import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from agent_board.board.index.shapes import Listed, Origin
    from agent_board.hooks.recording.event import Payload, Record

_USUAL_SIZE = 500_000  # of a session, for showing progress
_DEEPEST = 20  # subagents of subagents


def config_folders() -> list[str]:
    """Its config folder does not say where its data is, so this is the database itself."""
    return [database.path_in(os.environ)]


def transcripts(config_folder: str) -> Iterator[Listed]:
    if not os.path.isfile(path := config_folder):
        return
    written, recent = max(map(modified_at, (path, f"{path}-wal"))), (time.time() - HOUR) * 1000
    # Oldest first, so that a parent comes before its forks. Ids count down.
    for row in sorted(database.every_session(path), key=lambda row: row["id"], reverse=True):
        # Not every message renews its session's time.
        stamp = f"{row['time_updated']} {written * (row['time_updated'] > recent)}"
        yield f"{path}#{row['id']}", stamp, _USUAL_SIZE


def origin_of(address: str) -> Origin | None:
    path, _, own_id = address.rpartition("#")
    row = database.session(address)
    for _ in range(_DEEPEST):
        row = (row["parent_id"] and database.session(f"{path}#{row['parent_id']}")) or row
        if not row["parent_id"]:
            break
    return {"session": row["id"], "folder": row["directory"], "isSubagent": row["id"] != own_id}


def name_of(address: str, session_id: str) -> str:
    title = str(database.session(address).get("title") or "")
    return "" if title.startswith(database.STAND_IN_TITLE) else title


def whole_rows(address: str) -> Iterator[Payload]:
    return (row for row, _ in database.messages(address, newest_first=False))


def worth_parsing(lines: Iterator[bytes]) -> Iterator[bytes]:
    return lines


def records_of(row: Payload) -> Iterator[Record]:
    from agent_board.hooks.agents.opencode import transcript  # A listing has no need of it.

    for record in transcript.records_of(row):
        if record["kind"] == "usage":
            # A fork's copy has a new id, and the old times.
            record["id"] = f"{row['time']['created']} {record['at']} {record['model']}"
            record["cost"] = row.get("cost", 0)
        yield record
