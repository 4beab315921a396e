"""Keeping the state current, as files, processes, the clock and other machines move on."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from agent_board.board.core.errors import reason_of
from agent_board.board.core.shapes import Evidence, Session
from agent_board.board.document import DocumentWriter, error_document
from agent_board.board.language import Words
from agent_board.board.live.news import SessionNews
from agent_board.board.live.rereading import Relister, Rereader
from agent_board.board.live.state import LiveState, empty_state, merged
from agent_board.board.live.view_alerts import ViewAlerts
from agent_board.board.live.watching import watch_board
from agent_board.board.meters.reading import Meters
from agent_board.board.meters.wording import shown_accounts
from agent_board.board.model.board import Board
from agent_board.board.model.rows import Card
from agent_board.board.replies.directing import Directing
from agent_board.board.replies.resuming import Resuming
from agent_board.board.replies.returning import Returning
from agent_board.board.replies.sending import Replies
from agent_board.board.sessions.overlaps import Overlaps
from agent_board.board.sessions.transcripts import Transcripts
from agent_board.board.system.paths import Paths
from agent_board.board.view_types import ReplyStatus

if TYPE_CHECKING:
    from agent_board.board.index.view_types import Figures
    from agent_board.board.live.indexing import LiveIndex
    from agent_board.board.live.machines.remote import Remote
    from agent_board.board.live.state import LiveCard
    from agent_board.board.meters.reading import Gauges

_TICK = 2.0
_AGEING_SHARE = 0.002  # of a core, for readings that only bring ages up to date
_SLOWEST_AGEING = 60.0
_REST = 3  # times as long as a reading takes
_LONGEST_REST = 0.15


@dataclass(frozen=True)
class Services:
    """What the board cannot know by itself: agents, terminals and other machines."""

    replies: Replies
    observe: Callable[[Session], Evidence]
    resume_command: Callable[[Session], str]
    jump_to: Callable[[Session], None]
    transcripts: Transcripts
    gauges: Gauges
    index: LiveIndex
    sends_alerts: bool = False
    resume_arguments: Callable[[str, str], list[str]] = lambda _agent, _id: []
    remotes: Sequence[Remote] = ()
    total_of: Callable[[Session], Figures | None] = lambda _: None


class UpdatingBoard:
    def __init__(
        self, paths: Paths, words: Words, services: Services, project: str | None = None
    ) -> None:
        self.paths = paths
        self.words = words
        self.project = project
        self.alerts = ViewAlerts(
            paths,
            words,
            services.replies.sessions,
            sends=services.sends_alerts,
            sees_all=not project,
        )
        self._news = SessionNews()
        self.state = self._local = empty_state()
        self._services = services
        sessions = services.replies.sessions
        self._directing = Directing(paths, sessions, words)
        self._returning = Returning(paths, sessions, words)
        self._resuming = Resuming(paths, sessions, words, services.resume_arguments)
        self._reader = Rereader(paths, words, services.observe, project)
        self._lister = Relister()
        self._shown: Board | None = None  # what `state` was made from
        self._overlaps = Overlaps(services.transcripts)
        self._meters = Meters(paths, services.gauges)
        self._reading = threading.RLock()
        # Each thread keeps the memory of its largest job, so the large jobs stay on these two.
        self._reading_thread, self._editing_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._publishing = asyncio.Lock()
        self._editing = asyncio.Lock()  # held from a task's edit until the state shows it
        self._statuses: list[tuple[Card, ReplyStatus]] = []
        self._aged_at = self._rested_at = self._reading_cost = 0.0
        self._jobs: list[asyncio.Task[None]] = []
        self._touched = asyncio.Event()
        self._superseded = asyncio.Event()

    async def __aenter__(self) -> Self:
        await self.refresh()
        jobs = [watch_board(self.paths, self._touched.set), self._keep_up(), self.alerts.run()]
        jobs += [remote.follow(self._publish) for remote in self._services.remotes]
        self._jobs = list(map(asyncio.create_task, jobs))
        for job in self._jobs:
            job.add_done_callback(lambda _: self._wake_views())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._services.index.stop()
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        for thread in (self._reading_thread, self._editing_thread):
            await asyncio.wrap_future(thread.submit(lambda: None))  # Its last job has ended then.

    async def changes(self) -> AsyncGenerator[LiveState, None]:
        """The state now, then each different one. A slow consumer skips to the latest."""
        while True:
            superseded = self._superseded
            yield self.state
            await superseded.wait()
            for job in self._jobs:
                if job.done() and not job.cancelled():
                    job.result()  # A board that has stopped updating must not look alive.

    async def refresh(self, *, only_if_outdated: bool = False) -> None:
        async with self._publishing:
            if not only_if_outdated:
                self._touched.clear()
            reading = self._reading_thread.submit(self._read_local, only_if_outdated)
            self._local = await asyncio.wrap_future(reading)
            self._publish()

    def doubt_about(self, host: str) -> str:
        """Why what has left that machine's lists may still be there; "" if it has really gone."""
        return next((each.doubt for each in self._services.remotes if each.host == host), "")

    def _read_now(self) -> DocumentWriter:
        with self._reading:
            return self._reader.read(is_shown=False)

    async def _keep_up(self) -> None:
        while True:
            try:
                async with asyncio.timeout(_TICK):
                    await self._touched.wait()
            except TimeoutError:
                await self.refresh(only_if_outdated=True)
            else:
                async with self._publishing:  # A reading that is under way may see the change.
                    pause = self._rested_at - time.monotonic()
                if pause > 0:
                    await asyncio.sleep(pause)
                elif self._touched.is_set():
                    await self.refresh()

    def _rest(self) -> None:
        """Let changes to files pile up for a moment, so that an action seldom waits its turn."""
        self._rested_at = time.monotonic() + min(_REST * self._reading_cost, _LONGEST_REST)

    def _read_local(self, only_if_outdated: bool) -> LiveState:
        with self._reading:
            try:
                if only_if_outdated and not self._is_outdated():
                    return self._local
                began = time.thread_time()
                state = self._state_of(self._reader.read())
            except Exception as error:  # Whatever it was, the view stays up and tries again.
                self._aged_at, self._shown = 0, None
                home = os.path.expanduser("~")
                return empty_state(error_document(reason_of(error), self.words, home)["error"])
            self._reading_cost = time.thread_time() - began
            self._aged_at = time.time() + min(self._reading_cost / _AGEING_SHARE, _SLOWEST_AGEING)
            self._rest()
            return state

    def _is_outdated(self) -> bool:
        status = self._services.replies.status
        return (
            not 0 < self._aged_at - time.time() <= _SLOWEST_AGEING
            or self._reader.error is not None
            or self._reader.is_outdated()
            or self._meters.is_outdated()
            or any(status(card) != shown for card, shown in self._statuses if card.row.session)
        )

    def _state_of(self, writer: DocumentWriter) -> LiveState:
        self._overlaps.note(writer.board)
        self._meters.note(writer.board)
        accounts = shown_accounts(writer, self._meters.accounts(writer.board))
        self._shown, self._news = writer.board, SessionNews(writer)
        listing = self._lister.listing_of(writer)
        self._statuses = [(card, self._services.replies.status(card)) for card in writer.cards()]
        needs: list[LiveCard] = [
            {**listed, "reply": status}
            for listed, (_, status) in zip(listing["needs"], self._statuses, strict=True)
        ]
        asking = {card.id: card for card in writer.board.questions}
        for row in (row for rows in listing["shelves"].values() for row in rows):
            if question := row.get("question"):
                card = asking[question["id"]]
                self._statuses.append((card, status := self._services.replies.status(card)))
                live: LiveCard = {**question, "reply": status}
                row["question"] = live
        error = self._reader.error
        message = self.words.say("onlySessions", reason=reason_of(error)) if error else ""
        return {**listing, "needs": needs, "accounts": accounts, "error": writer.text(message)}

    def _publish(self) -> None:
        state = self._local
        for remote in self._services.remotes:
            state = merged(state, remote.state)
        state = {**state, "notices": [*state["notices"], *self.alerts.notices()]}
        self.alerts.notice([(card, card["reply"]["state"]) for card in state["needs"]], self._news)
        if state != self.state:
            self.state = state
            self._wake_views()

    def _wake_views(self) -> None:
        self._superseded.set()
        self._superseded = asyncio.Event()
