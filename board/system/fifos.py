"""Waking a process that waits.

The bell is a FIFO: unlike a socket's, its path has no length limit, and it can be opened only
while its listener lives.
"""

from __future__ import annotations

import os
import time

from agent_board.board.system import files

# Tidying takes a file in this folder for a leftover once it is an hour old.
_RENEW_BELL_AFTER = 600


def write_to_listener(path: str, data: bytes) -> bool:
    """Whether anyone listens. With no data, nobody is woken."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as bell:
            if data:
                bell.write(data)
    except OSError:
        return False
    return True


class Listener:
    """Listens at a bell for the length of a `with` block, displacing any earlier listener."""

    def __init__(self, bell: str) -> None:
        self._bell = bell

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
        return files.is_open_at(self._bell, self._reader)

    def wait(self, seconds: float) -> bool:
        """Sleep until the bell rings, or for that long. Returns whether it rang."""
        import select

        if time.time() - os.fstat(self._reader).st_mtime > _RENEW_BELL_AFTER:
            os.utime(self._reader)
        if rang := bool(select.select([self._reader], [], [], seconds)[0]):
            os.read(self._reader, 4096)
        return rang
