"""Sessions and their messages in `opencode.db`. It holds logins too, so no other table is read.

A session's address is `DATABASE#ID`.
"""

from __future__ import annotations

import os

from agent_board.board.core.parsing import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from sqlite3 import Connection
    from typing import TypeVar

    from agent_board.hooks.recording.event import Payload

    Row = TypeVar("Row")

STAND_IN_TITLE = "New session - "
_BUSY_SECONDS = 0.2
_FOLDERS = {"CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state"}
_VERSION_2 = "SELECT 1 FROM sqlite_master WHERE name = 'session_v2'"


def folder(variables: Mapping[str, str], kind: str) -> str:
    """OpenCode's own, for a process with those variables."""
    home = variables.get("HOME") or os.path.expanduser("~")
    base = variables.get(f"XDG_{kind}_HOME") or os.path.join(home, _FOLDERS[kind])
    return os.path.join(base, "opencode")


def path_in(variables: Mapping[str, str]) -> str:
    return os.path.join(folder(variables, "DATA"), variables.get("OPENCODE_DB") or "opencode.db")


def address_of(session_id: str) -> str:
    return f"{path_in(os.environ)}#{session_id}"


def is_version_2(path: str) -> bool:
    return any(_read(path, lambda db: db.execute(_VERSION_2)))


def sessions(path: str, since: float) -> Iterator[Payload]:
    """Those that have changed since then, less subagents and archived ones."""
    return _sessions(path, "parent_id IS NULL AND time_archived IS NULL", since)


def every_session(path: str) -> Iterator[Payload]:
    return _sessions(path, "true", 0)


def session(address: str) -> Payload:
    """Empty if there is none."""
    path, _, session_id = address.rpartition("#")
    return next(_sessions(path, "id = ?", 0, session_id), {})


def is_reverted(address: str) -> bool:
    """From an `/undo` until a `/redo` or the next prompt."""
    path, _, session_id = address.rpartition("#")

    def select(db: Connection) -> Iterable[object]:
        table = "session_v2" if db.execute(_VERSION_2).fetchone() else "session"
        query = f"SELECT 1 FROM {table} WHERE id = ? AND revert IS NOT NULL"
        return db.execute(query, (session_id,))

    return any(_read(path, select))


def children(address: str, since: float) -> list[str]:
    """The addresses of its subagents that have changed since then."""
    path, _, session = address.rpartition("#")
    return [f"{path}#{row['id']}" for row in _sessions(path, "parent_id = ?", since, session)]


def messages(address: str, after: int = 0, *, newest_first: bool) -> Iterator[tuple[Payload, int]]:
    """Each in version 2's shape, with its `role` and `id`, and its place in the table."""
    path, _, session = address.rpartition("#")
    order = "DESC" if newest_first else "ASC"

    def select(db: Connection) -> Iterator[tuple[Payload, int]]:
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

    return _read(path, select)


def _sessions(path: str, condition: str, since: float, *values: str) -> Iterator[Payload]:
    def select(db: Connection) -> Iterator[Payload]:
        table, columns = "session", ["id", "directory", "title", "time_updated", "parent_id"]
        if db.execute(_VERSION_2).fetchone():
            table, columns = "session_v2", [*columns, "time_suspended"]  # It is set during a turn.
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition} AND time_updated >= ?"
        for row in db.execute(query, (*values, since * 1000)):
            yield dict(zip(columns, row, strict=True))

    return _read(path, select)


def _read(path: str, select: Callable[[Connection], Iterable[Row]]) -> Iterator[Row]:
    """Nothing, from a database that is missing, damaged or of an unknown shape."""
    import sqlite3
    from contextlib import closing, suppress
    from urllib.parse import quote

    with (
        suppress(sqlite3.Error),
        closing(
            sqlite3.connect(f"file:{quote(path)}?mode=ro", timeout=_BUSY_SECONDS, uri=True)
        ) as db,
    ):
        yield from select(db)


def _parts(db: Connection, message_id: str) -> list[Payload]:
    query = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    return [_object(data) for (data,) in db.execute(query, (message_id,))]


def _object(data: bytes) -> Payload:
    try:
        value = parse_json(data)
    except (ValueError, TypeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
