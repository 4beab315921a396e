"""The one path by which a reply leaves the board. It is bound to the card that the person saw."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.language import Words
from agent_board.board.model.board import Board, inbox_row
from agent_board.board.model.rows import Card
from agent_board.board.replies.calls import Describe
from agent_board.board.replies.deliveries import TAKEN, Outcome, Reply, checked_text, with_scope
from agent_board.board.replies.dialogs import Permission, Question, TerminalDialog
from agent_board.board.replies.handlers import (
    Failure,
    Gate,
    HandKept,
    Handler,
    Inbox,
    Instruction,
    MissingInput,
    Undelivered,
)
from agent_board.board.replies.inbox_answers import reply_lock
from agent_board.board.replies.live_sessions import LiveSessions, has_ended
from agent_board.board.replies.routes import Route, StaleError, UnconfirmedError, UndeliverableError
from agent_board.board.store.inbox import read_inbox
from agent_board.board.store.receipts import read_receipt
from agent_board.board.store.settings import replies_are_on
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Evidence, Receipt, Session, Source
    from agent_board.board.view_types import ReplyStatus, WholeRequest

_HANDLERS: dict[Source, type[Handler]] = {
    "permission": Permission,
    "plan": Permission,
    "question": Question,
    "dialog": TerminalDialog,
    "async": Handler,
    "offer": Handler,
    "closing": Handler,
    "error": Handler,
    "step": Handler,
    "gate": Gate,
    "input": MissingInput,
    "failure": Failure,
    "inbox": Inbox,
    "undelivered": Undelivered,
    "instruction": Instruction,
}


class Replies:
    """`routes` are by agent. A reply that makes no sense for its card raises BoardError."""

    def __init__(
        self,
        paths: Paths,
        routes: Mapping[str, Route],
        words: Words,
        observe: Callable[[Session], Evidence] = lambda _: {},
        describe: Describe = lambda call, dialog: None,
    ) -> None:
        self._paths = paths
        self._words = Words(words.lang, "replies")
        self._enabled = replies_are_on(paths.settings)
        self.sessions = LiveSessions(paths, routes, observe)
        given = paths, self.sessions, self._words, describe
        self._handlers = {source: handler(*given) for source, handler in _HANDLERS.items()}
        self._hand_kept = HandKept(*given)

    def status(self, card: Card) -> ReplyStatus:
        handler, receipt = self._handler(card), self._receipt_of(card)
        status: ReplyStatus = {
            "open": False,
            "mustRead": handler.is_approval,
            "state": "",
            "hint": "",
            "choices": [],
            "text": "",
        }
        if receipt and receipt["state"] in TAKEN:
            status["state"] = "sent"
            status["hint"] = f"{self._who_answered(receipt)} {handler.sent(card).message}"
            return status
        kept = handler.kept(card)
        if receipt and not (kept and receipt["state"] == "kept"):
            status["state"] = "unknown" if receipt["state"] == "unknown" else "not-delivered"
            status["choices"], status["text"] = receipt["choices"], receipt["text"]
            if not (card.options and card.offers(receipt["choices"])):  # They are gone from it.
                status["choices"] = []
                status["text"] = "\n".join(filter(None, (*receipt["chosen"], receipt["text"])))
        if kept:
            status["choices"], status["text"] = list(kept.choices), kept.text
            status["state"] = status["state"] or "kept"
        status["open"] = self._enabled and handler.is_open(card)
        hint = handler.hint(card) if status["open"] else self._why_closed(card)
        status["hint"] = f"{self._words.get(status['state'], '')} {hint}".strip()
        return status

    def whole_request(self, card: Card) -> WholeRequest:
        try:
            return self._handler(card).whole_request(card)
        except StaleError:
            raise BoardError(self._words["stale"]) from None
        except UndeliverableError as error:
            raise BoardError(f"{self._words.reason(error)}. {self._words['inTerminal']}") from None

    def send(self, card: Card, reply: Reply, token: str = "") -> Outcome:
        handler, reply = self._handler(card), self._checked(card, reply)
        with reply_lock(self._paths, card.row.key):
            if (receipt := self._receipt_of(card)) and receipt["state"] in TAKEN:
                return self.too_late(card.id)
            try:
                card = handler.fresh(card)
                if not (self._enabled and handler.is_open(card)):
                    return Outcome("not-delivered", self._why_closed(card))
                return handler.send(card, reply, token)
            except StaleError:
                return self.too_late(card.id)
            except (UndeliverableError, UnconfirmedError) as error:
                reason = clean(self._words.reason(error), os.path.expanduser("~"))
                if isinstance(error, UnconfirmedError):
                    return Outcome("unknown", f"{self._words['unknown']} ({reason})")
                return Outcome("not-delivered", self._words.say("failed", reason=reason))

    def say_yes(self, card: Card, reply: Reply) -> Outcome:
        """`reply` says only who sends it."""
        if not card.takes_yes:
            raise BoardError(self._words["notYesOrNo"])
        return self.send(card, reply.saying((), self._words["yes"]))

    def receipt(self, card_id: str) -> str:
        """The state of the latest reply to a card, whoever sent it; "" if it had none."""
        receipt = self._follow(card_id)
        return receipt["state"] if receipt else ""

    def outcome(self, card_id: str, reply_id: str) -> Outcome:
        """What became of that one reply, also after its card has gone."""
        receipt = self._follow(card_id)
        if receipt and receipt["reply"] == reply_id:
            return Outcome(
                receipt["state"],
                with_scope(self._words[receipt["state"]], receipt.get("scope", "")),
            )
        return Outcome("stale", f"{self.answered_by(card_id)} {self._words['nothingSent']}".strip())

    def answered_by(self, card_id: str) -> str:
        """Which view's reply the card got, in words; "" if it got none."""
        receipt = self._follow(card_id)
        return self._who_answered(receipt) if receipt and receipt["state"] in TAKEN else ""

    def too_late(self, card_id: str) -> Outcome:
        winner = self.answered_by(card_id)
        message = f"{winner} {self._words['yoursNotSent']}" if winner else self._words["stale"]
        return Outcome("stale", message)

    def set_dismissed(self, card: Card, dismissed: bool) -> None:
        self._handler(card).set_dismissed(card, dismissed)

    def dismissed(self, board: Board) -> list[Card]:
        """The cards that can be brought back."""
        questions = read_inbox(self._paths, dismissed=True)[0]
        return board.dismissed + [inbox_row(each, self._words).cards[0] for each in questions]

    def _handler(self, card: Card) -> Handler:
        return self._hand_kept if card.row.is_hand_kept else self._handlers[card.source]

    def _follow(self, card_id: str) -> Receipt | None:
        """The card's receipt, with its state brought up to date."""
        receipt = read_receipt(self._paths, card_id)
        if not receipt or receipt["source"] not in self._handlers:
            return None
        return self._handlers[receipt["source"]].followed(card_id, receipt)

    def _receipt_of(self, card: Card) -> Receipt | None:
        return None if self._handler(card).is_asked_anew else self._follow(card.id)

    def _who_answered(self, receipt: Receipt) -> str:
        chosen = self._words["listSeparator"].join(receipt["chosen"])
        return self._words.say(
            "answeredWith" if chosen else "answeredInWords",
            via=self._words.get(f"via.{receipt['via']}", self._words["via.board"]),
            time=time.strftime("%H:%M", time.localtime(receipt["at"])),
            chosen=chosen,
        )

    def _why_closed(self, card: Card) -> str:
        is_over = card.row.session and has_ended(card.row.session)
        why = self._words["off" if not self._enabled else "resumeIt" if is_over else "inTerminal"]
        return f"{why} {self._handler(card).caveat(card)}".strip()

    def _checked(self, card: Card, reply: Reply) -> Reply:
        words = self._words
        choices, text = tuple(sorted(set(reply.choices))), checked_text(reply.text, words)
        is_approval = self._handler(card).is_approval
        if not card.offers(choices):
            raise BoardError(words["noSuchOption"])
        if len(choices) > 1 and not card.multiple:
            raise BoardError(words["oneOption"])
        if reply.scope and not (card.source in ("permission", "plan") and choices == (0,)):
            raise BoardError(words["noSuchScope"])
        if is_approval and choices == (0,) and text:
            raise BoardError(words.say("noTextWith", option=card.options[0]))
        if is_approval and not choices:
            # Words alone could mean either, and "yes" must not come out as a refusal.
            raise BoardError(words.say("chooseOne", first=card.options[0], second=card.options[1]))
        if not (choices or text or card.row.is_hand_kept or card.kind == "stuck"):
            raise BoardError(words["emptyReply"])
        return reply.saying(choices, text)
