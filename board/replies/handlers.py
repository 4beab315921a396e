"""What a reply does, for each kind of card but the agents' `dialogs`."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from itertools import zip_longest
from typing import TYPE_CHECKING

from agent_board.board.core.cleaning import clean
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.model.lost_replies import message_state
from agent_board.board.model.rows import Card
from agent_board.board.model.session_rows import session_rows
from agent_board.board.replies import inbox_answers
from agent_board.board.replies.calls import Describe
from agent_board.board.replies.deliveries import ON_ITS_WAY, Outcome, Reply, attempt
from agent_board.board.replies.live_sessions import LiveSessions, has_ended
from agent_board.board.replies.returning import tell_driver
from agent_board.board.replies.routes import StaleError, UndeliverableError
from agent_board.board.replies.whole_request import part, whole_request
from agent_board.board.store import requests
from agent_board.board.store.inbox import question_file
from agent_board.board.store.items import answer_gate, read_answer, read_items
from agent_board.board.store.marks import change_marks
from agent_board.board.store.receipts import read_receipt, settle
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system.paths import Paths

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Delivery, Mode
    from agent_board.board.core.shapes import Item, Receipt
    from agent_board.board.view_types import WholeRequest


class Handler:
    """By default a reply is a message to the card's session. Subclasses change that."""

    is_approval = False  # its first option allows, and its second refuses
    is_asked_anew = False  # a reply removes the card, so one with its id is a new request

    def __init__(
        self, paths: Paths, sessions: LiveSessions, words: Words, describe: Describe
    ) -> None:
        self.paths, self.sessions, self.words, self.describe = paths, sessions, words, describe

    def is_open(self, card: Card) -> bool:
        return bool(card.row.session and self.sessions.takes_messages(card.row.session))

    def hint(self, card: Card) -> str:
        """What to know before answering an open card."""
        return ""

    def caveat(self, card: Card) -> str:
        """What to know about a card that cannot be answered here."""
        return ""

    def kept(self, card: Card) -> Reply | None:
        return None

    def fresh(self, card: Card) -> Card:
        """The same card as the files have it now. Raises StaleError."""
        session = card.row.session and Sidecar(self.paths, name_of(card.row.session)).load()
        if session:
            rows = session_rows(session, self.sessions.evidence(session), self.words, time.time())
            for found in (*rows[-1].cards, rows[-1].question) if rows else ():
                if found and found.id == card.id:
                    return found
        raise StaleError

    def whole_request(self, card: Card) -> WholeRequest:
        parts = [part("text", "", text) for text in (card.text, card.note) if text]
        described = card.request and requests.descriptions(
            self.paths, card.request["id"], card.text
        )
        options = zip_longest(self._offered(card), described or card.descriptions, fillvalue="")
        for number, (option, description) in enumerate(options, 1):
            text = "\n".join(filter(None, (option, description))).replace("\n", "\n    ")
            parts.append(part("text", "", f"[{number}] {text}"))
        return whole_request(card.id, card.row.session["cwd"] if card.row.session else "", parts)

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        session, message = card.row.session, self._message(card, reply)
        attempt(
            self.paths,
            {card: reply},
            lambda: self.sessions.send_message(session, card.id, message),
            is_message=True,
        )
        return self.sent(card)

    def sent(self, card: Card) -> Outcome:
        session = card.row.session
        busy = session and session["turn"] == "running" and card.source != "error"
        return Outcome("sent", self.words["queued" if busy else "sent"], soon=not busy)

    def followed(self, card_id: str, receipt: Receipt) -> Receipt:
        """The receipt, with its state brought up to date."""
        is_leaving = receipt["sender"] and receipt["state"] == "sent"
        if receipt["state"] in ON_ITS_WAY and not is_leaving:
            receipt["state"] = state = self.state(card_id, receipt)
            if state == "delivered":
                settle(self.paths, card_id, receipt["reply"], "delivered")
        return receipt

    def state(self, card_id: str, receipt: Receipt) -> Delivery:
        """The state of a reply that was sent, and that no hook has acknowledged."""
        session = Sidecar(self.paths, receipt["session"]).load()
        evidence = self.sessions.evidence(session) if session else {}
        return message_state(card_id, receipt, session, evidence, time.time())

    def set_dismissed(self, card: Card, dismissed: bool) -> None:
        change_marks(self.paths, **{"add" if dismissed else "drop": [card.dismissal]})

    def _message(self, card: Card, reply: Reply) -> str:
        if card.kind == "stuck":
            return self._answer(card, reply) or self.words["tryAgain"]
        return self.words.say(
            "replyTo", question=clean(card.text), answer=self._answer(card, reply)
        )

    def _answer(self, card: Card, reply: Reply) -> str:
        offered = self._offered(card)
        return "\n".join(filter(None, (*(offered[i] for i in reply.choices), reply.text)))

    def _offered(self, card: Card) -> list[str]:
        """The card's options as the asker wrote them: neither masked nor clipped."""
        stored = card.request and requests.offered_options(
            self.paths, card.request["id"], card.text
        )
        return stored or card.options


class Undelivered(Handler):
    def fresh(self, card: Card) -> Card:
        return card  # Its receipt, which is all that makes it, has just been read.

    def caveat(self, card: Card) -> str:
        session = card.row.session
        is_kept = (
            session and has_ended(session) and self.sessions.route(session).keeps_queue(session)
        )
        return self.words["readOnResume"] if is_kept and self._on_its_way(card) else ""

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        self._withdraw(card)
        return super().send(card, reply, token)

    def set_dismissed(self, card: Card, dismissed: bool) -> None:
        if dismissed:
            with suppress(UndeliverableError):  # The card must go even if its agent is gone.
                self._withdraw(card)
        super().set_dismissed(card, dismissed)

    def _withdraw(self, card: Card) -> None:
        """The agent's queue may still hold the message."""
        receipt = self._on_its_way(card)
        if receipt and self.sessions.withdraw(receipt["session"], card.id):
            settle(self.paths, card.id, receipt["reply"], "not-delivered")

    def _on_its_way(self, card: Card) -> Receipt | None:
        receipt = read_receipt(self.paths, card.id)
        return receipt if receipt and receipt["state"] in ON_ITS_WAY else None


class Instruction(Undelivered):
    """A lost instruction. It answered no question, so it is sent again word for word."""

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        if not (session := card.row.session and self.sessions.current(name_of(card.row.session))):
            raise StaleError
        self._withdraw(card)
        mode: Mode = "queue" if session["turn"] == "running" else "now"
        self.sessions.instruct(session, card, reply, mode)
        return self.sent(card)


class HandKept(Handler):
    """A card from a hand-kept task. Replying ticks its step."""

    is_asked_anew = True

    def fresh(self, card: Card) -> Card:
        return card  # `tick` checks, under the board's lock.

    def is_open(self, card: Card) -> bool:
        return True

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        from agent_board.board.editing.choosing import by_key  # Listing the cards needs neither.
        from agent_board.board.editing.hand_kept import tick

        paths, key, step = self.paths, card.row.key, card.step
        attempt(
            paths,
            {card: reply},
            lambda: bool(tick(paths, by_key(key, step), time.time(), reply.text)),
        )
        return Outcome(
            "delivered", self.words.say("ticked", text=clean(step["text"] if step else ""))
        )


class Inbox(Handler):
    is_asked_anew = True

    def is_open(self, card: Card) -> bool:
        return True

    def hint(self, card: Card) -> str:
        return (
            "" if inbox_answers.is_awaited(self.paths, card.row.key) else self.words["nobodyWaits"]
        )

    def fresh(self, card: Card) -> Card:
        if not os.path.exists(question_file(self.paths, card.row.key)):
            raise StaleError
        return card

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        paths, key, answer = self.paths, card.row.key, self._answer(card, reply)
        awaited = inbox_answers.is_awaited(paths, key)
        attempt(
            paths,
            {card: reply},
            lambda: inbox_answers.answer_question(paths, key, card.text, answer),
        )
        kept_in = self.words.say("keptIn", path=inbox_answers.answer_file(paths, key))
        return self.sent(card) if awaited else Outcome("sent", kept_in)

    def state(self, card_id: str, receipt: Receipt) -> Delivery:
        path = inbox_answers.answer_file(self.paths, receipt["subject"])
        return _collected(receipt, is_there=os.path.exists(path))

    def set_dismissed(self, card: Card, dismissed: bool) -> None:
        inbox_answers.set_dismissed(self.paths, card.row.key, dismissed)

    def _offered(self, card: Card) -> list[str]:
        return requests.offered_options(self.paths, card.row.key, card.text) or card.options


class MissingInput(Handler):
    """A lifecycle item's question. The answer goes in a file for the engine, not in a message."""

    def fresh(self, card: Card) -> Card:
        if card.row.item not in read_items(self.paths)[0]:
            raise StaleError
        return card

    def is_open(self, card: Card) -> bool:
        return True

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        item, approve = _item_of(card), self.is_approval and reply.choices == (0,)
        if approve and token != self.whole_request(card)["token"]:
            return Outcome("stale", self.words["readFirst"])
        attempt(
            self.paths,
            {card: reply},
            lambda: answer_gate(self.paths, item["key"], item["digest"], approve, reply.text),
        )
        return tell_driver(self.sessions, self.words, card.row.session, item, card.id)

    def state(self, card_id: str, receipt: Receipt) -> Delivery:
        return _collected(receipt, is_there=bool(read_answer(self.paths, receipt["subject"])))


class Failure(MissingInput):
    """Words about a failed attempt go to the next one. Any other reply is only a message."""

    def is_open(self, card: Card) -> bool:
        return _item_of(card)["takesGuidance"] or Handler.is_open(self, card)

    def send(self, card: Card, reply: Reply, token: str) -> Outcome:
        is_guidance = reply.text and _item_of(card)["takesGuidance"]
        return (MissingInput if is_guidance else Handler).send(self, card, reply, token)

    def state(self, card_id: str, receipt: Receipt) -> Delivery:
        return (Handler if receipt["card"] else MissingInput).state(self, card_id, receipt)

    def _message(self, card: Card, reply: Reply) -> str:
        go_on = self.words.say("continueItem", run=_item_of(card)["run"])
        return f"{super()._message(card, reply)}\n{go_on}"


class Gate(MissingInput):
    is_approval = True

    def whole_request(self, card: Card) -> WholeRequest:
        item = _item_of(card)
        return whole_request(card.id, item["workspace"], [part("text", "", item["request"])])


def _collected(receipt: Receipt, *, is_there: bool) -> Delivery:
    """The state of an answer that is a file. Whoever asked deletes the file on reading it."""
    return "sent" if is_there else "delivered" if receipt["state"] == "sent" else "unknown"


def _item_of(card: Card) -> Item:
    if not card.row.item:
        raise StaleError
    return card.row.item
