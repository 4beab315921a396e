"""Deciding which cards to announce: each once, and only if it stays open for a few seconds."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.language import Words
from agent_board.board.listing import gist_of
from agent_board.board.store import records
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.listing import ListedCard

GRACE = 3.0
GATHERING = 2.0  # Cards that come due this soon after one another share a notification.
_LISTED = 5
_LINE_LENGTH = 200
_REMEMBERED = 2000


@dataclass(frozen=True)
class Alert:
    title: str
    body: str
    plain_body: str = ""  # says what kind of need it is, in none of an agent's words


Channel = Callable[[Alert], Awaitable[None]]
"""Delivers an alert, or raises BoardError."""


class Alerts:
    """Views that run side by side share a file, so that only one of them announces a card."""

    def __init__(self, paths: Paths, words: Words, channels: dict[str, Channel]) -> None:
        self.channels = channels
        self.failures: dict[str, str] = {}  # the latest, by channel
        self._file = f"{paths.stem}-alerts.json"
        self._words = words
        self._open: dict[str, ListedCard] = {}
        self._first_seen: dict[str, float] = {}  # of open cards that are not yet dealt with
        self._arrived = asyncio.Event()

    def notice(self, cards: Sequence["ListedCard"]) -> None:
        """Say which cards wait for the person now."""
        now, before = time.monotonic(), self._open
        self._open = {card["id"]: card for card in cards}
        self._first_seen = {
            card_id: self._first_seen.get(card_id, now)
            for card_id in self._open
            if card_id in self._first_seen or card_id not in before
        }
        if self._first_seen:
            self._arrived.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as deliveries:
            while True:
                cards = await self._next_due()
                for name in self.channels:
                    deliveries.create_task(self._announce(name, cards))

    async def _next_due(self) -> list["ListedCard"]:
        while True:
            self._arrived.clear()
            now = time.monotonic()
            if not self._first_seen:
                await self._arrived.wait()
            elif (wait := min(self._first_seen.values()) + GRACE + GATHERING - now) > 0:
                await asyncio.sleep(wait)
            else:
                due = [card_id for card_id, at in self._first_seen.items() if now - at >= GRACE]
                for card_id in due:
                    del self._first_seen[card_id]
                return [self._open[card_id] for card_id in due]

    async def _announce(self, channel: str, cards: list["ListedCard"]) -> None:
        try:
            ids = [card["id"] for card in cards]
            ours = await asyncio.to_thread(self._claim, channel, ids, set(self._open))
            if new := [card for card in cards if card["id"] in ours]:
                await self.channels[channel](_alert(new, self._words))
                self.failures.pop(channel, None)
        except (BoardError, OSError) as error:
            self.failures[channel] = self._words.say("alertFailed", reason=reason_of(error))

    def _claim(self, channel: str, ids: list[str], still_open: Collection[str]) -> set[str]:
        """Those of `ids` that nobody had announced on this channel. They now count as such."""
        with Lock(f"{self._file}.lock", 10):
            announced = self._announced()
            earlier = announced.get(channel, [])
            if ours := set(ids).difference(earlier):
                closed = [each for each in earlier if each not in still_open][-_REMEMBERED:]
                kept = [each for each in earlier if each in still_open]
                announced[channel] = closed + kept + sorted(ours)
                records.write_record("alerts", self._file, {"announced": announced})
            return ours

    def _announced(self) -> dict[str, list[str]]:
        """A damaged file reads as empty: at worst, a card is announced again."""
        try:
            found = (records.read_record("alerts", self._file) or {})["announced"]
            return {channel: list(map(str, ids)) for channel, ids in found.items()}
        except (BoardError, LookupError, TypeError, AttributeError):
            return {}


def _alert(cards: list["ListedCard"], words: Words) -> Alert:
    def body(say: Callable[["ListedCard"], str]) -> str:
        if len(cards) == 1:
            return say(cards[0])
        lines = [f"{_who(card)}: {say(card)}" for card in cards[:_LISTED]]
        if len(cards) > _LISTED:
            lines.append(words.say("more", n=len(cards) - _LISTED))
        return "\n".join(lines)

    def need(card: "ListedCard") -> str:
        general = "stuck" if card["kind"] == "stuck" else "question"
        kind = words.get(f"alertNeed.{card['source']}") or words[f"alertNeed.{general}"]
        return f"{kind} ({card['branch']})" if card["branch"] else kind

    key = "alertStuck" if cards[0]["kind"] == "stuck" else "alertQuestion"
    title = words.say("alertMany" if cards[1:] else key, n=len(cards), who=_who(cards[0]))
    return Alert(title, body(_short_gist), body(need))


def _who(card: "ListedCard") -> str:
    return " · ".join(filter(None, (card["host"], card["project"], card["agent"])))


def _short_gist(card: "ListedCard") -> str:
    text = gist_of(card)
    return text if len(text) <= _LINE_LENGTH else f"{text[: _LINE_LENGTH - 1]}…"
