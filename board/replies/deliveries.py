"""A reply, and the receipt that is written for it as it leaves the board."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from agent_board.board.core.cleaning import clean, clean_options
from agent_board.board.core.delivery import Delivery, Mode
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.language import Words
from agent_board.board.model.rows import Card
from agent_board.board.replies.routes import StaleError, UndeliverableError
from agent_board.board.store.receipts import settle, write_receipt
from agent_board.board.system.paths import Paths
from agent_board.board.system.processes import describe

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Receipt

MAX_TEXT = 8000
# A receipt's states while the agent may yet read the reply, and once no other reply is needed.
ON_ITS_WAY = ("sent", "unknown")
TAKEN = ("sent", "delivered")
_RECEIPT_SECONDS = 3

Via = Literal["page", "terminal", "command"]


def new_reply_id() -> str:
    return os.urandom(8).hex()


# No dataclass in what `answer` and `send` import: that module would add a fifth to their time.
class Reply:
    def __init__(
        self,
        choices: tuple[int, ...] = (),
        text: str = "",
        via: Via = "command",
        reply_id: str = "",
        scope: str = "",
    ) -> None:
        self.choices = choices  # indexes into the card's options
        self.text = text  # free text, or the reason beside Deny, Send back or Refine
        self.via = via
        # By this its sender asks what became of it, even if the call that sent it was cut off.
        self.id = reply_id or new_reply_id()
        self.scope = scope  # the id of one of the whole request's scopes, with the first option

    def saying(self, choices: tuple[int, ...], text: str) -> Reply:
        return Reply(choices, text, self.via, self.id, self.scope)


class Outcome(NamedTuple):
    """What became of one reply. A stale reply was never sent."""

    state: Delivery | Literal["stale"]
    message: str
    soon: bool = False  # it is sent, and word of its arrival should come within seconds


def with_scope(message: str, label: str) -> str:
    return f"{message} ({label})" if label else message


def checked_text(text: str, words: Words) -> str:
    text = text.strip()
    if len(text) > MAX_TEXT:
        raise BoardError(words.say("tooLong", n=MAX_TEXT, length=len(text)))
    if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
        raise BoardError(words["badText"])
    return text


def attempt(
    paths: Paths,
    replies: Mapping[Card, Reply],
    deliver: Callable[[], bool | None],
    *,
    is_message: bool = False,
    scope: str = "",
    mode: Mode | None = None,
    lost_at_interrupt: bool = False,
) -> bool:
    """Send the replies that go together. Returns whether the agent has confirmed them.

    The receipts come first: the agent's hook may look for one at once, and this process may be
    killed. `scope` is the label of the wider approval that they give, if they do.
    """
    for card, reply in replies.items():
        receipt = _receipt(card, reply, is_message)
        if scope:
            receipt["chosen"], receipt["scope"] = [scope], scope
        if mode:
            receipt["mode"], receipt["gist"] = mode, clean(reply.text, os.path.expanduser("~"))
            receipt["lostAtInterrupt"] = lost_at_interrupt
        write_receipt(paths, card.id, receipt)
    state: Delivery = "unknown"
    try:
        state = "delivered" if deliver() else "sent"
    except (StaleError, UndeliverableError, BoardError):
        state = "not-delivered"
        raise
    finally:
        for card, reply in replies.items():
            settle(paths, card.id, reply.id, state)
    return state == "delivered"


def followed(look: Callable[[], Outcome]) -> Outcome:
    """Polls for a few seconds, so that the caller can say whether the reply arrived."""
    deadline = time.monotonic() + _RECEIPT_SECONDS
    while (outcome := look()).state == "sent" and time.monotonic() < deadline:
        time.sleep(0.05)
    return outcome


def keep(paths: Paths, card: Card, reply: Reply) -> None:
    """Note an answer that has yet to leave, so that its text is reported if it never does."""
    receipt = _receipt(card, reply, bool(reply.text))
    write_receipt(paths, card.id, {**receipt, "state": "kept", "sender": None})


def _receipt(card: Card, reply: Reply, is_message: bool) -> Receipt:
    row, session, labels = card.row, card.row.session, clean_options(card.options, clean)
    receipt: Receipt = {
        "state": "sent",
        "sender": describe(os.getpid()),
        "source": card.source,
        "session": name_of(session) if session else "",
        "pid": session["process"]["pid"] if session and session["process"] else 0,
        "subject": card.request["id"] if card.request else row.item["key"] if row.item else row.key,
        "question": card.text if card.source == "async" else "",
        "card": None,
        "reply": reply.id,
        "via": reply.via,
        "choices": list(reply.choices),
        "chosen": [labels[index] for index in reply.choices],
        "text": reply.text,
        "at": time.time(),
    }
    if is_message:
        receipt["card"] = {
            "row": row.key,
            "agent": row.agent,
            "project": row.project,
            "task": row.title,
            "kind": card.kind,
            "text": card.text,
        }
    return receipt
