"""Reading the board from disk. It takes no lock and writes nothing."""

from __future__ import annotations

import os

from agent_board.board import monthly
from agent_board.board.document import DocumentWriter
from agent_board.board.errors import BoardError, reason_of
from agent_board.board.inbox import read_inbox
from agent_board.board.journal import parse_journal, read_journal
from agent_board.board.model import Board
from agent_board.board.snapshot import look_around, read_snapshot
from agent_board.board.times import date_before

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from agent_board.board.language import Words
    from agent_board.board.paths import Paths
    from agent_board.board.progress import Progress
    from agent_board.board.schema import Document
    from agent_board.board.snapshot import Observer

    T = TypeVar("T")


class Reading:
    """The board at one moment. `observe` brings the agents' own evidence."""

    def __init__(
        self,
        paths: Paths,
        s: Words,
        observe: Observer,
        now: float,
        project: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._paths = paths
        self._snapshot = snapshot = read_snapshot(paths, now, progress)
        inbox, unreadable = read_inbox(paths)
        snapshot.unreadable += unreadable
        self.board = Board(snapshot, inbox, look_around(snapshot, observe), s, now)
        self.writer = DocumentWriter(self.board, s, os.path.expanduser("~"), project)

    def document(self, days: int | None = None) -> Document:
        now, s = self.board.now, self.writer.s
        since = date_before(now, (days or 1) - 1)
        journal = self._read_months("journal", since, lambda path: read_journal(path, since))
        for session in self._snapshot.sessions:
            if session["unjournaled"]:
                journal += parse_journal(session["unjournaled"], since)
        if not days:
            return self.writer.document(journal)
        from agent_board.board.archive import read_archive

        archived = self._read_months("archive", since, lambda path: read_archive(path, s, now))
        document = self.writer.document(journal)
        document["finished"] = self.writer.finished(journal, archived, days)
        return document

    def _read_months(self, kind: str, since: str, read: Callable[[str], list[T]]) -> list[T]:
        found = []
        for path in monthly.files_since(self._paths, kind, since):
            try:
                found += read(path)
            except (BoardError, OSError) as error:
                self.board.notices.append(reason_of(error))
        return found
