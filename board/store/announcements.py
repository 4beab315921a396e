"""What was announced on each channel, and what failed. The watcher and the views share the file."""

import os
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import DAY
from agent_board.board.store import records
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import describe, is_alive

T = TypeVar("T")

_REMEMBERED = 2000


class Announcements:
    """The file as it is now. A damaged one reads as empty: at worst, a card is announced again."""

    def __init__(self, paths: Paths) -> None:
        self._path = paths.alerts
        self._read()

    def claim(
        self, channel: str, ids: list[str], still_open: Collection[str], now: float
    ) -> set[str]:
        """Those of `ids` that nobody had announced on this channel. They now count as such.

        If this process ends before it calls `confirm`, they are news again.
        """
        with self._lock():
            self._read()
            earlier = self.announced.get(channel, [])
            if ours := set(ids).difference(earlier):
                closed = [each for each in earlier if each not in still_open][-_REMEMBERED:]
                kept = [each for each in earlier if each in still_open]
                self.announced[channel] = closed + kept + sorted(ours)
                times = self.times.get(channel, {}).items()
                self.times[channel] = {key: at for key, at in times if now - at < DAY}
                self.times[channel] |= dict.fromkeys(ours, now)
                senders = dict.fromkeys(ours, describe(os.getpid()))
                self.sending[channel] = self.sending.get(channel, {}) | senders
                self._write()
            return ours

    def confirm(self, channel: str, ids: Collection[str]) -> None:
        """The sending of a claim's alert is over."""
        with self._lock():
            self._read()
            self._forget_senders(channel, ids)
            self._write()

    def release(self, channel: str, ids: Collection[str]) -> None:
        """Undo a claim, so that another process may try. Its time is kept, for the reminder."""
        with self._lock():
            self._read()
            self._take_back(channel, ids)
            self._write()

    def note_outcome(self, channel: str, failure: str, now: float) -> None:
        """An empty `failure` says that the channel works."""
        self._read()
        if failure or channel in self._failures:
            with self._lock():
                self._read()
                self._failures.pop(channel, None)
                self._failures |= {channel: (now, failure)} if failure else {}
                self._write()

    def failures(self, now: float) -> dict[str, str]:
        """By channel, why its latest alert was not sent, if that was in the last day."""
        return {name: reason for name, (at, reason) in self._failures.items() if now - at < DAY}

    def _read(self) -> None:
        try:
            found = records.read_record("alerts", self._path) or {}
        except (BoardError, OSError):
            found = {}
        self.announced = _by_channel(found.get("announced"), lambda ids: list(map(str, ids)))
        # When each of the last day's announcements was made.
        self.times = _by_channel(
            found.get("times"), lambda times: {key: float(at) for key, at in times.items()}
        )
        self._failures = _by_channel(
            found.get("failures"), lambda pair: (float(pair[0]), str(pair[1]))
        )
        # The process that has claimed an id, until its alert has left.
        self.sending = _by_channel(found.get("sending"), dict)
        for channel, ids in _by_channel(self.sending, _abandoned).items():
            self._take_back(channel, ids)

    def _take_back(self, channel: str, ids: Collection[str]) -> None:
        if ids:
            earlier = self.announced.get(channel, [])
            self.announced[channel] = [each for each in earlier if each not in ids]
            self._forget_senders(channel, ids)

    def _forget_senders(self, channel: str, ids: Collection[str]) -> None:
        senders = self.sending.pop(channel, {}).items()
        if left := {key: sender for key, sender in senders if key not in ids}:
            self.sending[channel] = left

    def _write(self) -> None:
        record = {"announced": self.announced, "times": self.times, "failures": self._failures}
        records.write_record("alerts", self._path, {**record, "sending": self.sending})

    def _lock(self) -> Lock:
        return Lock(f"{self._path}.lock", 10)


def _abandoned(senders: dict[str, Any]) -> list[str]:
    return [key for key, sender in senders.items() if is_alive(sender) is False]


def _by_channel(stored: Any, convert: Callable[[Any], T]) -> dict[str, T]:
    try:
        return {channel: convert(value) for channel, value in stored.items()}
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        return {}
