"""Cards for messages that did not reach their agent. Such a card stays until it is dealt with."""

from __future__ import annotations

from agent_board.board.core.sessions import name_of
from agent_board.board.model.rows import Card, Row, mark_id
from agent_board.board.model.session_rows import SessionStatus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.delivery import Delivery
    from agent_board.board.core.shapes import (
        Evidence,
        Receipt,
        SavedCard,
        Session,
        Source,
    )
    from agent_board.board.language import Words
    from agent_board.board.snapshot import Group, Snapshot

# An idle agent takes a message within seconds. Codex without its daemon is the slowest.
_QUIET_SECONDS = 60
_NOTES = {"not-delivered": "notDeliveredNote", "kept": "notDeliveredNote", "unknown": "unknownNote"}


def message_state(
    card_id: str, receipt: Receipt, session: Session | None, evidence: Evidence, now: float
) -> Delivery:
    """What became of a message that no prompt hook has acknowledged."""
    if card_id in evidence.get("arrived", ()):
        return "delivered"
    if receipt["state"] != "sent":
        return receipt["state"]
    if not session or session["endedAt"] or evidence.get("alive") is False:
        return "not-delivered"
    if receipt["pid"] and receipt["pid"] != (session["process"] or {"pid": 0})["pid"]:
        return "not-delivered"
    interrupted_at = evidence.get("session", session).get("interruptedAt", 0)
    if receipt.get("lostAtInterrupt") and interrupted_at > receipt["at"]:
        return "not-delivered"
    return "unknown" if has_gone_quiet(receipt, session, evidence, now) else "sent"


def has_gone_quiet(receipt: Receipt, session: Session, evidence: Evidence, now: float) -> bool:
    """Whether the session has been idle for too long to be about to confirm the reply."""
    current = SessionStatus(session, evidence, now)
    busy = current.session["turn"] == "running" and not current.over_at
    return not busy and now - max(receipt["at"], current.session["turnAt"]) > _QUIET_SECONDS


def report_lost_replies(
    rows: list[Row], snapshot: Snapshot, group: Group, words: Words, now: float
) -> list[Row]:
    """Put each lost reply on its card, which comes back if it had gone.

    Returns stand-ins for the rows that have gone too.
    """
    by_key, stand_ins = {row.key: row for row in rows}, []
    sessions = {name_of(session): session for session in snapshot.sessions}
    for card_id, receipt in snapshot.replies.items():
        name, saved = receipt["session"], receipt["card"]
        session = sessions.get(name)
        is_told = receipt["state"] == "not-delivered" and receipt["source"] != "instruction"
        if is_told and session and session["promptAt"] > receipt["at"]:
            continue  # The person was told at once, and has since gone to its terminal.
        state = message_state(card_id, receipt, session, group.evidence.get(name, {}), now)
        answer = " ".join(filter(None, (*receipt["chosen"], receipt["text"])))
        if not (saved and answer and state in _NOTES):
            continue
        if not (row := by_key.get(saved["row"])):
            row = Row(saved["row"], saved["agent"], saved["project"], saved["task"], [])
            by_key[row.key] = row
            stand_ins.append(row)
        card = next((each for each in row.cards if each.id == card_id), None)
        if card and state == "kept":
            continue  # Its dialog is still open.
        card = card or _bring_back(row, card_id, saved, receipt)
        card.note = f"{words.say(_NOTES[state], reply=answer)} {card.note}".strip()
        # A dismissal from before the loss does not hide it.
        card.dismissal = mark_id(row.key, f"dismissed {card_id} {receipt['reply']}")
    return stand_ins


def _bring_back(row: Row, card_id: str, saved: SavedCard, receipt: Receipt) -> Card:
    source: Source = "instruction" if receipt["source"] == "instruction" else "undelivered"
    card = Card(row, source, "", saved["text"], receipt["at"])
    card.id, card.kind = card_id, saved["kind"]
    row.cards.append(card)
    return card
