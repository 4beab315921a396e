"""Session sidecars: one small JSON file each, the truth about that session."""

from __future__ import annotations

import os

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import session_name
from agent_board.board.core.times import LAST_TIME
from agent_board.board.store import records
from agent_board.board.system import files
from agent_board.board.system.locks import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths

# Anything in a sandbox can write a left sidecar, so none may speak for an agent that takes replies.
_MAY_BE_LEFT = "gemini."


def new_session(agent: str, session_id: str, now: float) -> Session:
    from agent_board.board.system.processes import this_machine

    return {
        "agent": agent,
        "id": session_id,
        "host": this_machine(),
        "process": None,
        "cwd": "",
        "project": "",
        "branch": "",
        "transcript": "",
        "headless": False,
        "attended": False,
        "hooked": False,
        "turn": "none",
        "turnAt": now,
        "woken": False,
        "endedAt": None,
        "subagents": [],
        "background": 0,
        "callingAt": 0.0,
        "prompt": "",
        "promptAt": 0.0,
        "message": "",
        "offer": "",
        "denied": [],
        "requests": [],
        "tasks": [],
        "unjournaled": [],
        "updated": now,
    }


def read_sidecar(path: str) -> Any:
    try:
        return _parse(files.read_small(path), path)
    except FileNotFoundError:
        return None


def read_sessions(
    paths: Paths, read: records.RecordReader = read_sidecar
) -> tuple[list[Session], list[str]]:
    """Every session, and the names of the sidecars that cannot be read.

    A file under another name than its session's is a copy, such as a sync tool leaves after a
    conflict. No hook would ever update it.
    """
    found, unreadable = records.read_records(paths.sessions, read)
    for file_name in left_sidecars(paths):
        try:
            # If it has just been collected, it is on the board by now.
            left = read(f"{paths.left}/{file_name}") or read(f"{paths.sessions}/{file_name}")
            found |= {file_name: left} if left else {}
        except (BoardError, OSError):
            unreadable.append(file_name)
    sessions: list[Any] = [
        each
        for name, each in found.items()
        if name == f"{session_name(each['agent'], each['id'])}.json"
    ]
    return sessions, unreadable


def left_sidecars(paths: Paths) -> list[str]:
    """The file names of those that sandboxed hooks have left. Each is newer than the board's."""
    try:
        names = files.list_folder(paths.left, ".json")
    except OSError:
        return []
    return [n for n in names if n.startswith(_MAY_BE_LEFT) and _is_plain(f"{paths.left}/{n}")]


def _is_plain(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _parse(data: bytes, path: str) -> Session:
    record: Any = records.parse_record("session", data, path)
    if not _is_time(record.get("updated")):  # The seal does not cover it.
        from agent_board.board.store.formats.validation import checked

        record = checked("session", record, path)
    session: Session = record
    return session


def _is_time(value: object) -> bool:
    return isinstance(value, float) and 0 <= value < LAST_TIME


class Sidecar:
    """One session's file. Hold `lock` from `load` to `save`.

    A sandboxed process leaves it in `paths.left`. The next save from outside moves it to the board.
    """

    def __init__(self, paths: Paths, name: str) -> None:
        self.name = name
        self._on_board = self._source = f"{paths.sessions}/{name}.json"
        self._left = f"{paths.left}/{name}.json" if name.startswith(_MAY_BE_LEFT) else ""
        self.is_left = bool(self._left) and paths.is_sandboxed
        self.path = self._left if self.is_left else self._on_board
        self._message_file = f"{paths.sessions}/{name}.message"
        self._data = self._left_data = b""

    def exists(self) -> bool:
        return os.path.exists(self._on_board) or os.path.exists(self._left)

    def lock(self, seconds: float) -> Lock:
        return Lock(f"{self.path}.lock", seconds)

    def load(self) -> Session | None:
        is_there = self._left and _is_plain(self._left)
        self._left_data = files.read_bytes(self._left) if is_there else b""
        self._source = self._left if self._left_data else self._on_board
        self._data = self._left_data or files.read_bytes(self._on_board)
        return self.stored()

    def stored(self) -> Session | None:
        """A fresh copy of what `load` read."""
        return _parse(self._data, self._source) if self._data else None

    def keep_message(self, text: str) -> None:
        """The whole of a last message that no transcript holds. The sidecar has only its start."""
        files.replace(self._message_file, text.encode())

    def read_message(self) -> str:
        return files.read_bytes(self._message_file).decode(errors="replace")

    def set_aside(self) -> None:
        """Keep a damaged file for the person, and let the session begin again."""
        os.replace(self._source, f"{self._source}.damaged")
        self._data = b""

    def save(self, session: Session) -> None:
        fields = {name: value for name, value in session.items() if name != "updated"}
        sealed, updated = records.record_bytes("session", fields)[:-1], session["updated"]
        files.replace(self.path, b'%s,"updated":%r}' % (sealed, updated))
        self._drop_left()

    def remove(self) -> None:
        files.remove(self._message_file)
        files.remove(self.path)
        self._drop_left()

    def _drop_left(self) -> None:
        """Unless the sandbox, which cannot take the board's locks, has written it again."""
        was_taken = self._left_data and not self.is_left and _is_plain(self._left)
        if was_taken and files.read_bytes(self._left) == self._left_data:
            files.remove(self._left)
