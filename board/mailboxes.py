"""Handing a reply to a process that waits for it.

A letter is a file, and whoever unlinks it has it, so it is taken or withdrawn but never both.
The bell is a FIFO: unlike a socket's, its path has no length limit, and it can be opened only
while its listener lives.
"""

from __future__ import annotations

import os
import time

from agent_board.board import files, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from agent_board.board.paths import Paths

_LETTER = ".letter.json"
# Tidying takes a file in this folder for a leftover once it is an hour old.
_RENEW_BELL_AFTER = 600


class Mailbox:
    def __init__(self, paths: Paths, name: str) -> None:
        self._folder = paths.requests
        self._prefix = f"to-{name}."
        self.bell = f"{paths.requests}/{self._prefix}bell"

    def has_listener(self) -> bool:
        return self._press(b"")

    def ring(self) -> bool:
        """Whether anyone listens."""
        return self._press(b"!")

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

    def take(self) -> list[dict[str, Any]]:
        """Every letter, oldest first."""
        letters = []
        for name in files.list_folder(self._folder, _LETTER):
            if name.startswith(self._prefix):
                path = f"{self._folder}/{name}"
                if (letter := records.read_record(path)) and _claim(path):
                    letters.append(letter)
        return letters

    def _write(self, letter: Mapping[str, object]) -> str:
        path = f"{self._folder}/{self._prefix}{time.time_ns()}{_LETTER}"
        records.write_record(path, letter)
        return path

    def _press(self, sound: bytes) -> bool:
        try:
            with open(os.open(self.bell, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as bell:
                if sound:
                    bell.write(sound)
        except OSError:
            return False
        return True


class Listener:
    """Listens at a mailbox for the length of a `with` block, displacing any earlier listener."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._bell = mailbox.bell

    def __enter__(self) -> Listener:
        files.make_folder(os.path.dirname(self._bell))
        new = f"{self._bell}.{os.getpid()}"
        os.mkfifo(new, 0o600)
        files.give_to_folder_owner(new)
        self._reader = os.open(new, os.O_RDONLY | os.O_NONBLOCK)
        self._writer = os.open(new, os.O_WRONLY)  # Without one, a FIFO reads as ended.
        os.replace(new, self._bell)
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_current():
            files.remove(self._bell)
        os.close(self._reader)
        os.close(self._writer)

    def is_current(self) -> bool:
        try:
            return os.path.samestat(os.stat(self._bell), os.fstat(self._reader))
        except FileNotFoundError:
            return False

    def wait(self, seconds: float) -> bool:
        """Sleep until the bell rings, or for that long. Returns whether it rang."""
        import select

        if time.time() - os.fstat(self._reader).st_mtime > _RENEW_BELL_AFTER:
            os.utime(self._reader)
        if rang := bool(select.select([self._reader], [], [], seconds)[0]):
            os.read(self._reader, 4096)
        return rang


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
