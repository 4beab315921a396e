"""Locks between processes."""

from __future__ import annotations

import fcntl
import os
import time

from agent_board.board.core.errors import BusyError
from agent_board.board.system.files import open_private, remove


class Lock:
    """An exclusive lock on a file of its own, which exists only while it is held."""

    def __init__(self, path: str, seconds: float) -> None:
        self._path = path
        self._seconds = seconds

    def __enter__(self) -> None:
        deadline = time.monotonic() + self._seconds
        while True:
            descriptor = open_private(self._path, os.O_RDWR)
            self._wait_for(descriptor, deadline)
            # The holder before us unlinks the file; a lock on an unlinked file excludes nobody.
            if os.fstat(descriptor).st_nlink:
                self._descriptor = descriptor
                return
            os.close(descriptor)

    def __exit__(self, *_: object) -> None:
        try:
            remove(self._path)
        finally:
            os.close(self._descriptor)

    def _wait_for(self, descriptor: int, deadline: float) -> None:
        # flock has no time limit, and an alarm could only interrupt it in the main thread.
        while True:
            try:
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    os.close(descriptor)
                    raise BusyError(f"{self._path} is held by another process; try again") from None
                time.sleep(0.002)
