"""A live view's alerts. While it sends all that the watcher would, the watcher steps aside."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress

from agent_board.board.language import Words
from agent_board.board.live.alerts import Alerts, Channel
from agent_board.board.live.news import Alert
from agent_board.board.live.stamps import stamp
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.store import watchers
from agent_board.board.system.locks import Lease
from agent_board.board.system.paths import Paths

TICK = 1.0


class ViewAlerts(Alerts):
    def __init__(
        self,
        paths: Paths,
        words: Words,
        channels: dict[str, Channel],
        sessions: LiveSessions,
        *,
        sees_all: bool,
    ) -> None:
        super().__init__(paths, words, channels, sessions.is_typed_in)
        self.bell: Callable[[], Coroutine[None, None, None]] | None = None
        self._can_stand_in = sees_all and bool(channels)
        self._settings = stamp(paths.settings)

    async def run(self) -> None:
        if bell := self.bell:
            loop = asyncio.get_running_loop()

            def ring(_: Alert) -> None:
                with suppress(RuntimeError):  # The view has just closed.
                    asyncio.run_coroutine_threadsafe(bell(), loop)

            self.channels["bell"] = Channel(ring, can_be_quiet=False)
        with self._standing_in() as show_life:
            # The channels are those of the settings at the start. A watcher would read them anew.
            while show_life and stamp(self._paths.settings) == self._settings:
                show_life()
                await self._tick()
        while self.channels:
            await self._tick()

    async def _tick(self) -> None:
        await asyncio.to_thread(self.send_due, time.time())
        await asyncio.sleep(TICK)

    @contextmanager
    def _standing_in(self) -> Iterator[Callable[[], None] | None]:
        """However that ends, a watcher is started to take over."""
        with ExitStack() as stack:
            lease = None
            with suppress(OSError):  # Then the watcher runs beside us, which does no harm.
                if self._can_stand_in and watchers.is_wanted(self._paths):
                    stack.callback(os.close, watchers.summon_watcher_on_exit(self._paths))
                    if lease := Lease.take(watchers.view_file(self._paths)):
                        stack.callback(lease.give_up)
            yield lease.renew if lease else None
