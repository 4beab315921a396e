"""Following a reply from when it leaves the board until the agent has it, or cannot get it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from agent_board.board import inbox_answers
from agent_board.board.cleaning import clean
from agent_board.board.errors import BoardError
from agent_board.board.lifecycle_items import ANSWERABLE, read_answer
from agent_board.board.lost_replies import has_gone_quiet, message_state
from agent_board.board.options import clean_options
from agent_board.board.paths import Paths
from agent_board.board.processes import describe
from agent_board.board.reach import Reach, has_ended
from agent_board.board.receipts import read_receipt, settle, write_receipt
from agent_board.board.routes import HAND_OVER_SECONDS, StaleError, UndeliverableError
from agent_board.board.rows import Card
from agent_board.board.sessions import DIALOGS, Sidecar, name_of
from agent_board.board.shapes import Session

if TYPE_CHECKING:
    from agent_board.board.receipts import Delivery, Receipt


@dataclass(frozen=True)
class Reply:
    choices: tuple[int, ...] = ()  # indexes into the card's options
    text: str = ""  # free text, or the reason beside Deny, Send back or Refine
    via: Literal["page", "terminal", "command"] = "command"
    # By this its sender asks what became of it, even if the call that sent it was cut off.
    id: str = field(default_factory=lambda: os.urandom(8).hex())


class Deliveries:
    def __init__(self, paths: Paths, reach: Reach) -> None:
        self._paths = paths
        self._reach = reach

    def follow(self, card_id: str) -> "Receipt | None":
        """The card's receipt, with its state brought up to date."""
        receipt = read_receipt(self._paths, card_id)
        if receipt and receipt["state"] in ("sent", "unknown"):
            receipt["state"] = state = self._state(receipt)
            if state == "delivered":
                settle(self._paths, card_id, receipt["reply"], "delivered")
        return receipt

    def attempt(
        self, replies: Sequence[tuple[Card, Reply]], deliver: Callable[[], bool | None]
    ) -> bool:
        """Send the replies that go together. Returns whether the agent has confirmed them.

        The receipts come first: the agent's hook may look for one at once, and this process
        may be killed.
        """
        for card, reply in replies:
            write_receipt(self._paths, card.id, self._receipt(card, reply))
        state: Delivery = "unknown"
        try:
            state = "delivered" if deliver() else "sent"
        except (StaleError, UndeliverableError, BoardError):
            state = "not-delivered"
            raise
        finally:
            for card, reply in replies:
                settle(self._paths, card.id, reply.id, state)
        return state == "delivered"

    def _receipt(self, card: Card, reply: Reply) -> "Receipt":
        row, session = card.row, card.row.session
        subject = card.request["id"] if card.request else row.item["key"] if row.item else row.key
        labels = clean_options(card.options, clean)
        receipt: Receipt = {
            "state": "sent",
            "sender": describe(os.getpid()),
            "source": card.source,
            "session": name_of(session) if session else "",
            "pid": session["process"]["pid"] if session and session["process"] else 0,
            "subject": subject,
            "question": card.text if card.source == "async" else "",
            "card": None,
            "reply": reply.id,
            "via": reply.via,
            "choices": list(reply.choices),
            "chosen": [labels[index] for index in reply.choices],
            "text": reply.text,
            "at": time.time(),
        }
        if card.source not in (*DIALOGS, *ANSWERABLE, "inbox"):
            receipt["card"] = {
                "row": row.key,
                "agent": row.agent,
                "project": row.project,
                "task": row.title,
                "kind": card.kind,
                "text": card.text,
            }
        return receipt

    def _state(self, receipt: "Receipt") -> "Delivery":
        """Of a reply that no hook has acknowledged."""
        source = receipt["source"]
        if receipt["sender"] and receipt["state"] == "sent":
            return "sent"
        if source == "inbox" or source in ANSWERABLE:
            if self._is_uncollected(receipt):
                return "sent"
            return "delivered" if receipt["state"] == "sent" else "unknown"
        session = Sidecar(self._paths, receipt["session"]).load()
        if source in DIALOGS:
            return self._dialog_state(receipt, session) if session else "unknown"
        evidence = self._reach.evidence(session) if session else {}
        return message_state(receipt, session, evidence, time.time())

    def _is_uncollected(self, receipt: "Receipt") -> bool:
        """Of an answer that is a file, which whoever asked takes away."""
        if receipt["source"] == "inbox":
            return os.path.exists(inbox_answers.answer_file(self._paths, receipt["subject"]))
        return read_answer(self._paths, receipt["subject"]) is not None

    def _dialog_state(self, receipt: "Receipt", session: Session) -> "Delivery":
        now = time.time()
        if any(each["id"] == receipt["subject"] for each in self._reach.standing(session).requests):
            # An answer that counts closes its dialog at once.
            return "unknown" if now - receipt["at"] > HAND_OVER_SECONDS else receipt["state"]
        if seen := self._reach.route(session).answer_state(session, receipt):
            return seen
        quiet = has_gone_quiet(receipt, session, self._reach.evidence(session), now)
        return "unknown" if quiet or has_ended(session) else receipt["state"]
