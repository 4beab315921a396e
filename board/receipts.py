"""What became of the reply to each card. A receipt outlives its card, until the next tidying."""

from __future__ import annotations

from agent_board.board import records
from agent_board.board.errors import BoardError
from agent_board.board.requests import request_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict

    from agent_board.board.paths import Paths

    class Receipt(TypedDict):
        # "kept" is an answer that awaits those to its dialog's other questions.
        state: Literal["kept", "sent", "delivered", "not-delivered"]
        source: str  # the card's
        session: str  # its name, or ""
        subject: str  # the id of the request or inbox question, or the lifecycle item's key
        question: str  # as the sidecar has it, if the request outlives a turn
        at: float


LABEL = "[agent-board "
_CARD_ID_LENGTH = 16


def read_receipt(paths: Paths, card_id: str) -> Receipt | None:
    if not (len(card_id) == _CARD_ID_LENGTH and card_id.isalnum()):
        return None
    try:
        record: Any = records.read_record(request_file(paths, card_id, "receipt"))
    except BoardError:
        return None
    receipt: Receipt | None = record
    return receipt


def pending_messages(paths: Paths) -> dict[str, Receipt]:
    return {}


def write_receipt(paths: Paths, card_id: str, receipt: Receipt) -> None:
    records.write_record(request_file(paths, card_id, "receipt"), receipt)


def labelled(card_id: str, message: str) -> str:
    """The label tells the prompt hook that the person did not type this, and whose reply it is."""
    return f"{LABEL}{card_id}] {message}"


def acknowledge(paths: Paths, session_name: str, prompt: str) -> list[Receipt]:
    """Note that the replies in a prompt arrived. Returns their receipts."""
    arrived = []
    for rest in prompt.split(LABEL)[1:]:
        card_id = rest[:_CARD_ID_LENGTH]
        receipt = read_receipt(paths, card_id)
        if not receipt or receipt["session"] != session_name:
            continue
        write_receipt(paths, card_id, {**receipt, "state": "delivered"})
        arrived.append(receipt)
        if receipt["source"] in ("step", "failure"):
            from agent_board.board.marks import change_marks

            change_marks(paths, add=[card_id])  # The agent may never report that step again.
    return arrived
