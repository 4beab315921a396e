"""What a live view asks about the past: the archive, History, search and usage."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from sqlite3 import Connection
from typing import Annotated, TypeVar

from annotated_types import Interval

from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import date_before
from agent_board.board.document import DocumentWriter
from agent_board.board.index.search import DEFAULT_HITS, MOST_HITS, search
from agent_board.board.index.usage import MOST_DAYS, usage_report, with_every_day
from agent_board.board.index.view_types import Grouping, Indexing, SearchResults, UsageReport
from agent_board.board.language import Words
from agent_board.board.live.acting import ActingBoard, shown
from agent_board.board.live.archived import ArchivedTask, archived_tasks
from agent_board.board.reader import Past
from agent_board.board.schema import FinishedTask

Limit = Annotated[int, Interval(ge=1, le=MOST_HITS)]
Days = Annotated[int, Interval(ge=1, le=MOST_DAYS)]
T = TypeVar("T")


class PastActions(ActingBoard):
    async def archived(self) -> list[ArchivedTask]:
        def read() -> list[ArchivedTask]:
            board = self._shown or self._read_now().board
            home = os.path.expanduser("~")
            return archived_tasks(self.paths, DocumentWriter(board, self.words, home, self.project))

        return await self._after_edits(read)

    async def history(self, days: int) -> list[FinishedTask]:
        def read() -> list[FinishedTask]:
            with self._reading:  # A reading of its own would hold every file in memory twice.
                current = None if self._is_outdated() else self._shown
                board, sessions = current or self._read_now().board, self._reader.sessions
                if self._reader.error:
                    raise BoardError(self.words.reason(self._reader.error))
            writer = DocumentWriter(board, self.words, os.path.expanduser("~"), self.project)
            return Past(self.paths, writer, sessions, days).finished()

        return await self._after_edits(read, thread=self._reading_thread)

    async def search(
        self,
        query: str,
        limit: Limit = DEFAULT_HITS,
        *,
        project: str = "",
        agent: str = "",
        listed: Sequence[str] = (),
    ) -> SearchResults:
        """Of this machine, less what is `listed`. While the results have `indexing`, ask again.

        The summary says that nothing matches only when everything was read, and nothing does.
        """

        def read() -> SearchResults:
            words, home = Words(self.words.lang, "search"), os.path.expanduser("~")
            board = self._shown or self._read_now().board
            writer = DocumentWriter(board, words, home, self.project or project)
            found, indexing, failures = self._from_index(
                lambda db: search(db, self.paths, writer, query, limit, agent=agent, listed=listed),
                words,
                query,
            )
            summary, notices = found["summary"], found["notices"] + failures
            if not found["hits"]:
                if listed or indexing or notices or self.state["error"]:
                    summary = ""
                elif self._services.remotes:
                    summary = words["noHitsHere"]
                elif project or agent or self.project:
                    summary = words["noHitsNarrowed"]
            return {**found, "summary": summary, "notices": notices, "indexing": indexing}

        return await self._after_edits(read)

    async def usage(
        self, days: Days | None = None, by: Grouping = "day", project: str = ""
    ) -> UsageReport:
        """As `search`. By day, each of the `days` has a row. Without them, it is all time."""

        def read() -> UsageReport:
            words, now = Words(self.words.lang, "search"), time.time()
            since = date_before(now, days - 1) if days else None
            report, indexing, failures = self._from_index(
                lambda db: usage_report(db, words, by, since, self.project or project), words
            )
            notes = report["notes"] if report["rows"] or not indexing else []
            report = {**report, "notes": notes + failures, "indexing": indexing}
            return with_every_day(report, words, days, now) if days and by == "day" else report

        return await self._after_edits(read)

    async def _after_edits(self, read: Callable[[], T], thread: Executor | None = None) -> T:
        """Beside an edit, a reading would only slow it down, and then be out of date."""
        async with self._editing:
            pass
        return await self._in_thread(read, thread=thread)

    def _from_index(
        self, work: Callable[[Connection], T], words: Words, query: str = ""
    ) -> tuple[T, Indexing | None, list[str]]:
        index = self._services.index
        found, indexing = index.read(work, words, query)
        failure = shown(words.say("indexFailed", reason=index.failure))
        return found, indexing, [failure] * bool(index.failure)
