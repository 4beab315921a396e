"""Handing a reply to a process that waits for it.

A letter is a file, and whoever unlinks it has it, so it is taken or withdrawn but never both.
"""

from __future__ import annotations

import os
import time

from agent_board.board.store import records
from agent_board.board.system import files
from agent_board.board.system.fifos import write_to_listener

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from agent_board.board.system.paths import Paths

_LETTER = ".letter.json"
_FLIGHT_SECONDS = 10


class Mailbox:
    def __init__(self, paths: Paths, name: str) -> None:
        self._folder = paths.requests
        self._prefix = f"to-{name}."
        self.bell = f"{paths.requests}/{self._prefix}bell"
        self._taken = f"{paths.requests}/{self._prefix}taken"

    def has_listener(self) -> bool:
        return write_to_listener(self.bell, b"")

    def ring(self) -> bool:
        """Whether anyone listens."""
        return write_to_listener(self.bell, b"!")

    def post(self, letter: Mapping[str, object]) -> None:
        """Leave a letter for the present listener, or the next."""
        self._write(letter)
        self.ring()

    def hand_over(self, letter: Mapping[str, object], seconds: float) -> bool:
        """Whether a listener took the letter. If none did, none ever will."""
        path, deadline = self._write(letter), time.monotonic() + seconds
        self.ring()
        while os.path.exists(path) and self.has_listener() and time.monotonic() < deadline:
            time.sleep(0.002)
        return not _claim(path)

    def letters(self) -> dict[str, dict[str, Any]]:
        """By path, oldest first. They stay until they are claimed."""
        letters = {}
        for name in files.list_folder(self._folder, _LETTER):
            if name.startswith(self._prefix):
                path = f"{self._folder}/{name}"
                if letter := records.read_record("letter", path):
                    letters[path] = letter
        return letters

    def claim(self, letters: Mapping[str, dict[str, Any]]) -> list[dict[str, Any]]:
        """Those of them that nobody else has taken."""
        return [letter for path, letter in letters.items() if _claim(path)]

    def note_taken(self) -> None:
        files.replace(self._taken, b"")

    def is_in_flight(self, prompted_at: float) -> bool:
        """Whether a message has just been taken, and has yet to become the session's prompt."""
        taken_at = files.modified_at(self._taken)
        return prompted_at < taken_at and abs(time.time() - taken_at) < _FLIGHT_SECONDS

    def _write(self, letter: Mapping[str, object]) -> str:
        path = f"{self._folder}/{self._prefix}{time.time_ns()}{_LETTER}"
        records.write_record("letter", path, letter)
        return path


def session_mailbox(paths: Paths, session_name: str, pid: int) -> Mailbox:
    """For one run of a session: a letter that it left is not for whoever resumes it."""
    return Mailbox(paths, f"{session_name}.{pid}")


def addressee(file_name: str) -> str:
    """The session that a file of a `session_mailbox` is a letter to; "" for any other file."""
    is_letter = file_name.endswith(_LETTER)
    return file_name.removeprefix("to-").rsplit(".", 4)[0] if is_letter else ""


def _claim(path: str) -> bool:
    try:
        os.unlink(path)
    except FileNotFoundError:
        return False
    return True
