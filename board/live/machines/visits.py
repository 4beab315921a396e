"""Another machine's board, for a command that logs in once and then ends."""

import asyncio
import queue
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

from agent_board.board.core.errors import BoardError
from agent_board.board.live.machines.logins import MOST_WHEN_ASKED
from agent_board.board.live.machines.remote import Remote
from agent_board.board.live.state import LiveState
from agent_board.board.system.paths import Paths
from agent_board.board.view_types import Listing


class Visit:
    """The connection has its own thread, so it lasts while the command waits for the person."""

    def __init__(self, remote: Remote, answered: "queue.SimpleQueue[Visit]") -> None:
        self.host = remote.host
        self.narrowed = remote.narrowed
        self._remote = remote
        self._answered: queue.SimpleQueue[Visit] | None = answered
        self._loop = asyncio.new_event_loop()
        self._staying = self._loop.create_task(self._stay())
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._leave(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def state(self) -> LiveState:
        return self._remote.state

    @property
    def listing(self) -> Listing:
        return cast(Listing, self.state)

    @property
    def is_connected(self) -> bool:
        return self._remote.is_connected

    def act(self, action: str, **arguments: object) -> Any:
        acting = self._remote.act(action, **arguments)
        return asyncio.run_coroutine_threadsafe(acting, self._loop).result()

    async def _stay(self) -> None:
        try:
            await self._remote.await_turn(MOST_WHEN_ASKED, lambda why: print(why, file=sys.stderr))
            await self._remote.stay(self._note_answer)
        finally:
            self._note_answer()

    async def _leave(self) -> None:
        self._staying.cancel()
        with suppress(asyncio.CancelledError):
            await self._staying

    def _note_answer(self) -> None:
        if self._answered:
            self._answered.put(self)
        self._answered = None


@contextmanager
def visiting_each(
    paths: Paths, hosts: Sequence[str], lang: str, project: str | None
) -> Iterator[Iterator[Visit]]:
    """All are asked at once, and each comes when it has answered or failed."""
    answered: queue.SimpleQueue[Visit] = queue.SimpleQueue()
    remotes = [Remote(paths, host, lang, project, own_ids=True) for host in hosts]
    with ExitStack() as visits:
        for remote in remotes:
            visits.enter_context(Visit(remote, answered))
        yield (answered.get() for _ in remotes)


@contextmanager
def visiting(paths: Paths, host: str, lang: str, project: str | None) -> Iterator[Visit]:
    """Raises BoardError if it cannot be reached."""
    with visiting_each(paths, [host], lang, project) as visits:
        if not (visit := next(visits)).is_connected:
            raise BoardError(visit.state["notices"][0])
        yield visit
