"""When news is announced. The watcher and the live views all go by these rules."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.core.times import DAY, MINUTE
from agent_board.board.language import Words
from agent_board.board.live.news import (
    FRESH,
    Alert,
    News,
    SessionNews,
    alert_for,
    alert_words,
    news_of,
)
from agent_board.board.store.announcements import Announcements
from agent_board.board.system.files import stamp
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.board.view_types import ListedCard

    IsTypedIn = Callable[[Session, float], bool]

REMINDER = 10 * MINUTE
_FIRST_RETRY = 30  # seconds; the pause then doubles, until it is as long as a reminder's
_SLEEP = 30  # seconds; a shorter one changes nothing
TYPING = 20  # seconds since the last key, within which the person is taken to be at that pane


class Pace(NamedTuple):
    wait: float  # What is over sooner than this is never announced.
    gathering: float  # What comes due this soon after the first shares its alert.
    patience: float  # For this long, an alert that fails is tried again.


NEAR, FAR = Pace(3, 2, 5 * MINUTE), Pace(MINUTE, 10, DAY)


class Channel(NamedTuple):
    send: Callable[[Alert], None]  # It may block, and raises BoardError.
    is_far: bool = False  # It reaches a phone, so it waits in case the person is at the desk.
    can_be_quiet: bool = True

    @property
    def pace(self) -> Pace:
        return FAR if self.is_far else NEAR


class _Due(NamedTuple):
    at: float
    key: str  # the news's id, or its reminder's
    news: News


class Alerts:
    """Say what is on the board with `notice`, and call `send_due` every second or two."""

    def __init__(
        self, paths: Paths, words: Words, channels: dict[str, Channel], is_typed_in: IsTypedIn
    ) -> None:
        self._is_typed_in = is_typed_in
        self.channels = channels
        self._paths = paths
        self._words = alert_words(words.lang)
        self._noticed: tuple[Sequence[tuple[ListedCard, str]], SessionNews] = (), SessionNews()
        self._open: dict[str, tuple[float, News]] = {}  # each with the time since when it is news
        self._clocks_lead = 0.0  # over the timers, which stand still while the machine sleeps
        self._held: dict[str, float] = {}  # until when, by session
        self._record = stamp(paths.alerts), Announcements(paths)
        self._deliveries: list[threading.Thread] = []
        self._failures: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}  # failures that the file could not take
        # By channel and key: when it first failed from here, and when to try it again.
        self._retries: dict[tuple[str, str], tuple[float, float]] = {}

    def notice(self, cards: Sequence[tuple[ListedCard, str]], own: SessionNews) -> None:
        """The cards come with the states of their replies. Any thread may call this."""
        self._noticed = cards, own

    def send_due(self, now: float) -> float:
        """Start what is due on its way. Returns when the next alert is due, or infinity."""
        # One that is still on its way may fail, and be due again.
        upcoming = (
            now + NEAR.wait if any(each.is_alive() for each in self._deliveries) else math.inf
        )
        self._take_in(now)
        # A sender's death changes no file.
        if (changed := stamp(self._paths.alerts)) != self._record[0] or self._record[1].sending:
            self._record = changed, Announcements(self._paths)
        record = self._record[1]
        self._failures = record.failures(now) | self._unsaved
        for name, channel in self.channels.items():
            gathering = channel.pace.gathering
            pending = list(self._pending(name, channel, record))
            if any(each.at + gathering <= now for each in pending):
                try:
                    self._announce(name, [each for each in pending if each.at <= now], record, now)
                except (BoardError, OSError) as error:
                    self._unsaved[name] = reason_of(error)
                    continue
                pending = list(self._pending(name, channel, record))
            upcoming = min([upcoming, *(each.at + gathering for each in pending)])
        return upcoming

    def notices(self) -> list[str]:
        reasons = [why for name, why in self._failures.items() if name in self.channels]
        return [self._words.say("alertFailed", reason=why) for why in reasons]

    def finish(self) -> None:
        """Wait for the alerts that are on their way."""
        for delivery in self._deliveries:
            delivery.join()

    def _take_in(self, now: float) -> None:
        # After a sleep, the waits start again: the person is back, and the network may not be.
        lead = now - time.monotonic()
        if lead - self._clocks_lead > _SLEEP:
            self._open, self._retries = {}, {}
        before, self._clocks_lead = self._open, lead
        self._open = {
            key: (since, news)
            for key, (since, news) in before.items()
            if news.lasting and 0 <= now - news.at < FRESH
        }
        for news in news_of(*self._noticed, self._words, now):
            since = min(before[news.id][0], now) if news.id in before else now
            self._open[news.id] = max(since, news.at), news
        self._held = {name: until for name, until in self._held.items() if until > now - FRESH}

    def _pending(self, name: str, channel: Channel, record: Announcements) -> Iterator[_Due]:
        announced, times = set(record.announced.get(name, ())), record.times.get(name, {})

        def next_try(key: str) -> float:
            return math.inf if key in announced else self._retries.get((name, key), (0, 0))[1]

        for key, (since, news) in self._open.items():
            earliest = max(since + channel.pace.wait, self._held.get(news.session, 0))
            if (at := next_try(key)) < math.inf:
                if channel.can_be_quiet or not news.quiet:
                    yield _Due(max(earliest, at), key, news)
            elif news.reminds and key in times and (at := next_try(f"{key} again")) < math.inf:
                yield _Due(max(earliest, at, times[key] + REMINDER), f"{key} again", news)

    def _announce(self, name: str, due: list[_Due], record: Announcements, now: float) -> None:
        still_open = {*self._open, *(f"{key} again" for key in self._open)}
        sessions = self._noticed[1].sessions
        typed_in = {
            session
            for session in {each.news.session for each in due}.intersection(sessions)
            if self._is_typed_in(sessions[session], TYPING)
        }
        # A request there is held, since the person may walk away from it. The rest they have seen.
        self._held |= dict.fromkeys(typed_in, now + NEAR.wait)
        if seen := [each.key for each in due if each.news.session in typed_in and each.news.quiet]:
            for channel in self.channels:
                record.confirm(channel, record.claim(channel, seen, still_open, now))
        due = [each for each in due if each.news.session not in typed_in]
        ours = record.claim(name, [each.key for each in due], still_open, now)
        self._unsaved.pop(name, None)
        if due := [each for each in due if each.key in ours]:
            reminder = all(each.key != each.news.id for each in due)
            alert = alert_for([each.news for each in due], self._words, reminder=reminder)
            # A daemon thread, so that a slow service holds up neither a view nor its exit.
            given = name, self.channels[name], alert, ours
            delivery = threading.Thread(target=self._deliver, args=given, daemon=True)
            self._deliveries = [*filter(threading.Thread.is_alive, self._deliveries), delivery]
            delivery.start()

    def _deliver(self, name: str, channel: Channel, alert: Alert, keys: set[str]) -> None:
        try:
            if deliver(self._paths, name, channel, alert):
                for key in keys:
                    self._retry_later(name, key, channel.pace.patience)
                # Another process may try at once: it may reach a desktop that this one cannot.
                Announcements(self._paths).release(name, keys)
            else:
                Announcements(self._paths).confirm(name, keys)
        except (BoardError, OSError) as error:
            self._unsaved[name] = reason_of(error)

    def _retry_later(self, name: str, key: str, patience: float) -> None:
        now = time.time()
        first, _ = self._retries.get((name, key), (now, 0))
        pause = min(max(now - first, _FIRST_RETRY), REMINDER)
        self._retries[name, key] = first, now + pause if now - first < patience else math.inf


def deliver(paths: Paths, name: str, channel: Channel, alert: Alert) -> str:
    """Send it, and leave the outcome for `doctor` and the views. Returns why it failed, or ""."""
    failure = ""
    try:
        channel.send(alert)
    except (BoardError, OSError) as error:
        failure = clean(reason_of(error), os.path.expanduser("~"))
    Announcements(paths).note_outcome(name, failure, time.time())
    return failure
