"""A session's messages in `opencode.db`. It holds logins too, so no other table is ever read.

A session's address is `DATABASE#ID`.
"""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from sqlite3 import Connection

    from agent_board.hooks.recording.event import Payload

_BUSY_SECONDS = 0.2
_VERSION_2 = "SELECT 1 FROM sqlite_master WHERE name = 'session_v2'"


def address_of(session_id: str) -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    path = os.path.join(data, "opencode", os.environ.get("OPENCODE_DB") or "opencode.db")
    return f"{path}#{session_id}"


def messages(address: str, after: int = 0, *, newest_first: bool) -> Iterator[tuple[Payload, int]]:
    """Each in version 2's shape, with its `role` and `id`, and its place in the table."""
    import sqlite3
    from contextlib import closing, suppress
    from urllib.parse import quote

    path, _, session = address.rpartition("#")
    order = "DESC" if newest_first else "ASC"
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", _BUSY_SECONDS, uri=True)) as db,
    ):
        # Version 1 has a `session_message` table too, but leaves it empty.
        is_old = not db.execute(_VERSION_2).fetchone()
        table, role = ("message", "NULL") if is_old else ("session_message", "type")
        query = (
            f"SELECT rowid, id, {role}, CAST(data AS BLOB) FROM {table} "
            f"WHERE session_id = ? AND rowid > ? ORDER BY time_created {order}, id {order}"
        )
        for place, message_id, kind, data in db.execute(query, (session, after)):
            content = {"content": _parts(db, message_id)} if is_old else {}
            yield {"role": kind, **_object(data), **content, "id": message_id}, place


def _parts(db: Connection, message_id: str) -> list[Payload]:
    query = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    return [_object(data) for (data,) in db.execute(query, (message_id,))]


def _object(data: bytes) -> Payload:
    try:
        value = parse_json(data)
    except (ValueError, TypeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
