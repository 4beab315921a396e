"""The cards that `answer` works on: this machine's, or another's, behind the same methods."""

from __future__ import annotations

import shlex
import time
from typing import TYPE_CHECKING, Any, cast

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError, reason_of
from agent_board.board.listing import cards_in, listed_card, listing_of, may_break_calm
from agent_board.board.markdown.progress import Progress
from agent_board.board.reader import Reading
from agent_board.board.replies.live_sessions import has_ended
from agent_board.board.store.receipts import read_receipts
from agent_board.cli.machines.reaching import command_on, words_on
from agent_board.cli.wiring import live_observer, replies_for
from agent_board.hooks.agents.shared.registry import resume_command

if TYPE_CHECKING:
    from agent_board.board.document import DocumentWriter
    from agent_board.board.language import Words
    from agent_board.board.live.machines.visits import Visit
    from agent_board.board.live.state import LiveCard
    from agent_board.board.model.rows import Card
    from agent_board.board.replies.deliveries import Outcome, Reply
    from agent_board.board.system.paths import Paths
    from agent_board.board.view_types import ListedCard, Listing, WholeRequest


def short_id(card_id: str) -> str:
    """Unlike a place in the list, it cannot come to mean another request."""
    return digest(card_id)


class OwnCards:
    def __init__(self, paths: Paths, words: Words, project: str | None) -> None:
        self.words = words
        self._paths = paths
        self._writer = writer = _read(paths, words, project)
        self._replies = replies_for(paths, words)
        self._open = {card.id: card for card in writer.cards() + writer.board.questions}

    def listing(self) -> Listing:
        """Of the rows, only those that `calm_line` speaks of."""
        return listing_of(self._writer, is_wanted=may_break_calm)

    def named(self, name: str) -> list[LiveCard]:
        found = (card for card_id, card in self._open.items() if short_id(card_id) == name)
        return [self.with_status(listed_card(self._writer, card)) for card in found]

    def with_status(self, listed: ListedCard) -> LiveCard:
        status = self._replies.status(self._open[listed["id"]])
        return {**listed, "reply": {**status, "hint": self._writer.text(status["hint"])}}

    def questions(self) -> list[ListedCard]:
        return self._listed(self._writer.board.questions)

    def dismissed(self) -> list[ListedCard]:
        return self._listed(self._replies.dismissed(self._writer.board))

    def why_gone(self, name: str) -> str:
        answered = [each for each in read_receipts(self._paths) if short_id(each) == name]
        return self._replies.too_late(answered[0]).message if answered else self.words["noSuchCard"]

    def how_to_resume(self, card: LiveCard) -> str:
        session = self._open[card["id"]].row.session
        return resume_command(session) if session and has_ended(session) else ""

    def whole_request(self, card_id: str) -> WholeRequest:
        return self._replies.whole_request(self._open[card_id])

    def reply(self, card_id: str, reply: Reply, token: str) -> Outcome:
        return self._replies.send(self._open[card_id], reply, token)

    def outcome(self, card_id: str, reply_id: str) -> Outcome:
        return self._replies.outcome(card_id, reply_id)

    def dismiss(self, card_id: str) -> None:
        self._replies.set_dismissed(self._open[card_id], True)

    def restore(self, card_id: str) -> None:
        for card in self._replies.dismissed(self._writer.board):
            if card.id == card_id:
                return self._replies.set_dismissed(card, False)
        raise BoardError(self.words["cannotRestore"])

    def _listed(self, cards: list[Card]) -> list[ListedCard]:
        writer = self._writer
        return [listed_card(writer, card) for card in cards if writer.shows(card.row.project)]


class FarCards:
    def __init__(self, far: Visit, words: Words) -> None:
        self.words = words_on(far.host, words)
        self._far = far

    def listing(self) -> Listing:
        return self._far.listing

    def named(self, name: str) -> list[LiveCard]:
        cards = cards_in(self.listing())
        return [self.with_status(card) for card in cards if short_id(card["id"]) == name]

    def with_status(self, listed: ListedCard) -> LiveCard:
        return cast("LiveCard", listed)

    def questions(self) -> list[ListedCard]:
        listing = self.listing()
        return cards_in(listing)[len(listing["needs"]) :]

    def dismissed(self) -> list[ListedCard]:
        return self._far.narrowed(self._far.act("dismissed")) if self._far.is_connected else []

    def why_gone(self, name: str) -> str:
        return self.words["noSuchCard"]

    def how_to_resume(self, card: LiveCard) -> str:
        command = f"{command_on(self._far.host)} resume {shlex.quote(card['session'])}"
        return command if "resume" in card["actions"] else ""

    def whole_request(self, card_id: str) -> WholeRequest:
        return cast("WholeRequest", self._act("whole_request", card_id))

    def reply(self, card_id: str, reply: Reply, token: str) -> Outcome:
        return cast("Outcome", self._act("reply", card_id, reply=reply, token=token))

    def outcome(self, card_id: str, reply_id: str) -> Outcome:
        return cast("Outcome", self._act("outcome", card_id, reply_id=reply_id))

    def dismiss(self, card_id: str) -> None:
        self._act("dismiss", card_id)

    def restore(self, card_id: str) -> None:
        self._act("restore", card_id)

    def _act(self, action: str, card_id: str, **arguments: object) -> Any:
        return self._far.act(action, card_id=card_id, **arguments)


Cards = OwnCards | FarCards


def _read(paths: Paths, words: Words, project: str | None) -> DocumentWriter:
    """Sessions can be answered even while the progress file cannot be read."""
    try:
        return Reading(paths, words, live_observer(paths), time.time(), project).writer
    except (BoardError, OSError) as error:
        reading = Reading(paths, words, live_observer(paths), time.time(), project, Progress(""))
        reading.board.notices.append(words.say("onlySessions", reason=reason_of(error)))
        return reading.writer
