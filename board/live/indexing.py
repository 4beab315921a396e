"""Keeping the index current behind a live view. The work is another process's."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import Any, TypeVar

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.index.database import index_file, with_database
from agent_board.board.index.shapes import Records
from agent_board.board.index.surveying import lacks_sums, survey
from agent_board.board.index.view_types import Indexing
from agent_board.board.language import Words
from agent_board.board.system.paths import Paths
from agent_board.board.system.programs import started

T = TypeVar("T")

_PATIENCE = 0.3  # seconds that a call waits, in which one more turn is usually indexed
_REST = 3.0  # seconds between updates: a running agent's transcript is always ahead
_QUERIES = 8  # that are remembered, since several tabs may be asking


class LiveIndex:
    """`command` updates the index, and prints a percentage on each line. Any thread may call."""

    def __init__(self, paths: Paths, records: Records, command: Sequence[str]) -> None:
        self._paths, self._records, self._command = paths, records, command
        self._starting = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()
        self._process: Any = None
        self._percent = 0
        self._rests_until = 0.0
        self._updated_for: deque[str] = deque(maxlen=_QUERIES)
        self.failure = ""  # why the last update failed

    def read(
        self, work: Callable[[Connection], T], words: Words, query: str = ""
    ) -> tuple[T, Indexing | None]:
        """What the index holds now, with the progress of an update that has not ended.

        A new `query` cuts the rest short, so that it finds all that was there when it was asked.
        """
        self._start_if_due(query)
        is_complete = self._idle.wait(_PATIENCE)
        text = words.say("indexing", percent=(percent := self._percent))
        indexing: Indexing | None = None if is_complete else {"percent": percent, "text": text}
        return with_database(index_file(self._paths), work), indexing

    def read_whole(self, work: Callable[[Connection], T]) -> T | None:
        """Waits for the update, however long that takes. None if it failed."""
        self._start_if_due()
        self._idle.wait()
        return None if self.failure else with_database(index_file(self._paths), work)

    def stop(self) -> None:
        """What it has read is kept."""
        if self._process:
            self._process.terminate()

    def _start_if_due(self, query: str = "") -> None:
        with self._starting:
            if query and self._idle.is_set() and query not in self._updated_for:
                self._updated_for.append(query)
                self._rests_until = 0.0
            if self._idle.is_set() and with_database(index_file(self._paths), self._is_due):
                self._idle.clear()
                self._percent = 0
                threading.Thread(target=self._update, daemon=True).start()

    def _is_due(self, db: Connection) -> bool:
        """The survey itself takes out what has been deleted or ignored."""
        is_behind = bool(survey(db, self._paths, self._records)) or lacks_sums(db)
        is_new = not db.execute("SELECT 1 FROM transcripts LIMIT 1").fetchall()
        is_rested = time.monotonic() > self._rests_until or (is_new and not self.failure)
        return is_behind and is_rested

    def _update(self) -> None:
        try:
            self.failure = self._fill()
        except (BoardError, OSError) as error:
            self.failure = reason_of(error)
        finally:
            self._rests_until = time.monotonic() + _REST
            self._idle.set()

    def _fill(self) -> str:
        """Returns why it failed, if it did."""
        with started(self._command, one_stream=True, detached=True) as self._process:
            last = ""
            for line in self._process.stdout:
                if (last := line.strip()).isdecimal():
                    self._percent = int(last)
            status = self._process.wait()
        reason = f"status {status}" if last.isdecimal() or not last else last
        return reason if status else ""
