"""A live view's alerts. While it sends all that the watcher would, the watcher steps aside."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress

from agent_board.board.core.cleaning import clean
from agent_board.board.language import Words
from agent_board.board.live.alerts import Alerts, Channel
from agent_board.board.live.channels import alert_settings, channels_for
from agent_board.board.live.news import Alert
from agent_board.board.replies.live_sessions import LiveSessions
from agent_board.board.store import watchers
from agent_board.board.system.files import stamp
from agent_board.board.system.locks import Lease
from agent_board.board.system.paths import Paths

TICK = 1.0


class ViewAlerts(Alerts):
    """It follows the settings, since a view may be open for weeks."""

    def __init__(
        self, paths: Paths, words: Words, sessions: LiveSessions, *, sends: bool, sees_all: bool
    ) -> None:
        """Unless it `sends`, it only rings its bell."""
        super().__init__(paths, words, {}, sessions.is_typed_in)
        self.bell: Callable[[], Coroutine[None, None, None]] | None = None
        self._sends = sends
        self._sees_all = sees_all
        self._mistake = ""
        self._duty: ExitStack | None = None  # While it is open, the watcher steps aside.

    async def run(self) -> None:
        while self._sends or self.bell:
            settings = stamp(self._paths.settings)
            self.channels = self._channels_in_settings()
            with ExitStack() as self._duty:
                show_life = self._duty.enter_context(self._standing_in())
                self.channels |= self._bell_channel()
                while self._duty and stamp(self._paths.settings) == settings:
                    if show_life:
                        show_life()
                    if self.channels:
                        await asyncio.to_thread(self.send_due, time.time())
                    await asyncio.sleep(TICK)

    def hand_over(self) -> None:
        """To the watcher, just before this view stands still. It takes over again when it runs."""
        if self._duty:
            self._duty.close()
            self._duty = None

    def notices(self) -> list[str]:
        return [*filter(None, [self._mistake]), *super().notices()]

    def _channels_in_settings(self) -> dict[str, Channel]:
        if not self._sends:
            return {}
        settings, mistake = alert_settings(self._paths)
        self._mistake = clean(mistake, os.path.expanduser("~"))
        return channels_for(settings)

    def _bell_channel(self) -> dict[str, Channel]:
        if not (bell := self.bell):
            return {}
        loop = asyncio.get_running_loop()

        def ring(_: Alert) -> None:
            with suppress(RuntimeError):  # The view has just closed.
                asyncio.run_coroutine_threadsafe(bell(), loop)

        return {"bell": Channel(ring, can_be_quiet=False)}

    @contextmanager
    def _standing_in(self) -> Iterator[Callable[[], None] | None]:
        """However that ends, a watcher is started to take over."""
        with ExitStack() as stack:
            lease = None
            with suppress(OSError):  # Then the watcher runs beside us, which does no harm.
                if self._sees_all and self.channels and watchers.is_wanted(self._paths):
                    stack.callback(os.close, watchers.summon_watcher_on_exit(self._paths))
                    if lease := Lease.take(watchers.view_file(self._paths)):
                        stack.callback(lease.give_up)
            yield lease.renew if lease else None
