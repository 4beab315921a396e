"""What became of the reply to each card. A receipt keeps the reply's text until it is delivered."""

from __future__ import annotations

import time

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import CARD_ID_LENGTH, message_ids
from agent_board.board.store import records
from agent_board.board.store.requests import id_of, request_file
from agent_board.board.system import files
from agent_board.board.system.locks import Lock
from agent_board.board.system.processes import is_alive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.delivery import Delivery
    from agent_board.board.core.shapes import Receipt
    from agent_board.board.system.paths import Paths


_SUFFIX = ".receipt.json"
_LOCK_SECONDS = 5
_LONGEST_SEND = 120  # for a sender whose process cannot be checked from here


def read_receipt(paths: Paths, card_id: str) -> Receipt | None:
    if not (len(card_id) == CARD_ID_LENGTH and card_id.isalnum()):
        return None
    try:
        record: Any = records.read_record("receipt", request_file(paths, card_id, "receipt"))
    except BoardError:
        return None
    if not record:
        return None
    receipt: Receipt = record
    if receipt["sender"]:
        alive = is_alive(receipt["sender"])
        if alive is False or (alive is None and time.time() - receipt["at"] > _LONGEST_SEND):
            receipt["state"] = "unknown"
    return receipt


def read_receipts(paths: Paths) -> dict[str, Receipt]:
    """By card id."""
    card_ids = map(id_of, files.list_folder(paths.requests, _SUFFIX))
    return {each: receipt for each in card_ids if (receipt := read_receipt(paths, each))}


def pending_messages(paths: Paths) -> dict[str, Receipt]:
    """The replies that went as messages and are not known to have arrived."""
    receipts = read_receipts(paths).items()
    return {key: each for key, each in receipts if each["card"] and each["state"] != "delivered"}


def write_receipt(paths: Paths, card_id: str, receipt: Receipt) -> None:
    with _lock(paths, card_id):
        records.write_record("receipt", request_file(paths, card_id, "receipt"), receipt)


def settle(paths: Paths, card_id: str, reply_id: str, state: Delivery) -> None:
    """Record what became of that reply, unless it has been replaced or is known to have arrived."""
    with _lock(paths, card_id):
        receipt = read_receipt(paths, card_id)
        if not receipt or receipt["reply"] != reply_id or receipt["state"] == "delivered":
            return
        if state == "sent" and not receipt["sender"]:
            return  # The agent's side has already said more than that.
        receipt["state"], receipt["sender"] = state, None
        if state == "delivered":
            receipt["text"] = ""
        if state in ("delivered", "taken-back"):
            receipt["card"] = None
        records.write_record("receipt", request_file(paths, card_id, "receipt"), receipt)


def call_back(paths: Paths, card_id: str) -> bool:
    """Whether the message was still on its way. Then `turn_away` will keep it from the model."""
    with _lock(paths, card_id):
        receipt = read_receipt(paths, card_id)
        if not receipt or receipt["state"] != "sent":
            return False
        receipt["calledBack"] = True
        records.write_record("receipt", request_file(paths, card_id, "receipt"), receipt)
    return True


def turn_away(paths: Paths, session_name: str, prompt: str) -> bool:
    """Whether all the messages in a prompt were called back. They then count as not delivered."""
    replies = {}
    for card_id in message_ids(prompt):
        receipt = read_receipt(paths, card_id)
        if not (receipt and receipt.get("calledBack") and receipt["session"] == session_name):
            return False
        replies[card_id] = receipt["reply"]
    for card_id, reply_id in replies.items():
        settle(paths, card_id, reply_id, "not-delivered")
    return bool(replies)


def acknowledge(paths: Paths, session_name: str, prompt: str) -> list[Receipt]:
    """Note that the replies in a prompt arrived. Returns their receipts."""
    arrived = []
    for card_id in message_ids(prompt):
        receipt = read_receipt(paths, card_id)
        if not receipt or receipt["session"] != session_name:
            continue
        settle(paths, card_id, receipt["reply"], "delivered")
        arrived.append(receipt)
        if receipt["source"] in ("step", "failure"):
            from agent_board.board.store.marks import change_marks

            change_marks(paths, add=[card_id])  # The agent may never report that step again.
    return arrived


def _lock(paths: Paths, card_id: str) -> Lock:
    return Lock(f"{request_file(paths, card_id, 'receipt')}.lock", _LOCK_SECONDS)
