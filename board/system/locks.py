"""Locks between processes."""

from __future__ import annotations

import fcntl
import os
import time

from agent_board.board.core.errors import BusyError
from agent_board.board.system.files import is_open_at, open_private, remove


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


class Lease:
    """A lock that a process keeps while it does a job. Deleting the file tells it to stop."""

    def __init__(self, path: str, descriptor: int) -> None:
        self._path = path
        self.descriptor = descriptor

    @classmethod
    def take(cls, path: str) -> Lease | None:
        """None if another process has it."""
        lease = cls(path, open_private(path, os.O_RDWR))
        if _try_to_lock(lease.descriptor, fcntl.LOCK_EX) and lease.is_current():
            os.ftruncate(lease.descriptor, 0)
            return lease
        os.close(lease.descriptor)
        return None

    def is_current(self) -> bool:
        return is_open_at(self._path, self.descriptor)

    def renew(self) -> None:
        """The file's time shows that its holder is not only alive, but awake."""
        os.utime(self.descriptor)

    def give_up(self) -> None:
        if self.is_current():
            remove(self._path)
        os.close(self.descriptor)


def is_leased(path: str) -> bool | None:
    """None if there is no such file, so False means that its holder was killed."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return None
    try:
        return not _try_to_lock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


def _try_to_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
