"""The watcher, which sends the alerts while no live view is open.

It is resident, so it keeps asyncio, pydantic and the views out of its imports.
"""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.listing import listed_card
from agent_board.board.live.alerts import Alerts
from agent_board.board.live.news import SessionNews
from agent_board.board.live.rereading import Rereader
from agent_board.board.live.stamps import board_stamps
from agent_board.board.store import watchers
from agent_board.board.store.announcements import Announcements
from agent_board.board.store.receipts import read_receipts
from agent_board.board.system.files import Stamp, stamp

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Receipt, Session
    from agent_board.board.language import Words
    from agent_board.board.model.board import Board
    from agent_board.board.model.rows import Card, Row
    from agent_board.board.system.locks import Lease
    from agent_board.board.system.paths import Paths

TICK = 2.0
LINGER = 20  # seconds with nothing to do, so that a quick exchange does not start one each turn
_REREAD = 30  # Time alone changes some cards.
_SHARE = 0.02  # of a core, while a large board keeps changing
_SLOWEST_TICK = 10
_REPLY_SECONDS = 65  # by which a reply has arrived, or counts as lost


class Watcher:
    def __init__(
        self,
        paths: Paths,
        words: Words,
        alerts: Alerts,
        observe: Callable[[Session], Evidence],
        reply_state: Callable[[Card], str],
    ) -> None:
        self._paths = paths
        self._alerts = alerts
        self._reader = Rereader(paths, words, observe, None)
        self._reply_state = reply_state
        self._read_at = -math.inf
        self._is_busy = self._awaits_reply = False
        self._failure: str | None = None

    def run(self, lease: Lease, install: list[Stamp]) -> None:
        """Until there is nothing to watch, or someone else to do it. It gives the lease up."""
        paths, needed_at, seen = self._paths, time.monotonic(), board_stamps(self._paths)
        while lease.is_current() and not _is_replaced(paths, install):
            if watchers.is_viewed(paths) or time.monotonic() - needed_at > LINGER:
                break
            began, seen = time.process_time(), board_stamps(paths)
            due_in = self._look() - time.time()
            if self._is_busy or due_in < math.inf:
                needed_at = time.monotonic()
            pause = min(max(TICK, (time.process_time() - began) / _SHARE), _SLOWEST_TICK)
            time.sleep(max(min(pause, due_in), 0.1))
        was_dismissed = not lease.is_current()
        lease.give_up()
        # Until this moment, a hook or a closing view counted on us, and started no other.
        has_news = board_stamps(paths) != seen or time.monotonic() - needed_at <= LINGER
        if not was_dismissed and (has_news or install_stamps(paths) != install):
            watchers.summon_watcher(paths)
        self._alerts.finish()

    def _look(self) -> float:
        """Send what is due. Returns when the next alert is, or infinity."""
        try:
            is_old = abs(time.time() - self._read_at) > _REREAD  # The machine may have slept.
            if is_old or self._awaits_reply or self._reader.is_outdated():
                self._read()
            due, failure = self._alerts.send_due(time.time()), ""
        except Exception as error:  # Whatever it was, `doctor` gets to say it.
            self._is_busy, self._read_at, due = False, -math.inf, math.inf
            failure = clean(f"the watcher failed: {reason_of(error)}", os.path.expanduser("~"))
        if failure != self._failure:
            self._failure = failure
            with suppress(BoardError, OSError):
                Announcements(self._paths).note_outcome("watcher", failure, time.time())
        return due

    def _read(self) -> None:
        writer, receipts = self._reader.read(), read_receipts(self._paths)
        board, self._read_at = writer.board, time.time()
        cards = [
            (listed_card(writer, card), self._reply_state(card) if card.id in receipts else "")
            for card in board.cards
        ]
        self._alerts.notice(cards, SessionNews(writer))
        self._awaits_reply = any(_may_yet_be_lost(*each, board) for each in receipts.items())
        self._is_busy = self._awaits_reply or any(map(_may_need_the_person, board.rows))


def install_stamps(paths: Paths) -> list[Stamp]:
    """They change with an upgrade, with a setup from another install, and with the settings."""
    return [stamp(path) for path in (__file__, paths.launcher, paths.settings)]


def _is_replaced(paths: Paths, install: list[Stamp]) -> bool:
    """An installer may be half way, and then no successor could start."""
    if (found := install_stamps(paths)) == install:
        return False
    time.sleep(TICK)
    package, launcher, _ = found
    return found == install_stamps(paths) and (package is not None or launcher != install[1])


def _may_yet_be_lost(card_id: str, receipt: Receipt, board: Board) -> bool:
    if receipt["state"] != "sent":
        return False
    since = receipt["at"]
    # A message is read when the turn ends. One that is already lost is a card.
    if receipt["card"] and all(card.id != card_id for card in board.cards + board.dismissed):
        row = board.sessions().get(receipt["session"])
        since = max(since, row.session["turnAt"] if row and row.session else 0)
    return board.now - since < _REPLY_SECONDS


def _may_need_the_person(row: Row) -> bool:
    """Whether a card could appear with no hook to start a watcher for it."""
    if row.item and row.shelf == "working":
        return True
    if not (row.session and row.is_open):
        return False
    is_running = row.session["turn"] == "running" or row.session["subagents"]
    is_unhooked = "adopted" in row.session and (row.evidence or {}).get("alive")
    return bool((is_running and not row.unconfirmed) or row.resumes_at or is_unhooked)
