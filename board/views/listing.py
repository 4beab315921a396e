"""What every view lists: the document's cards and rows, with the details that it leaves out.

All text here is clean, and still has to be escaped for wherever it is shown.
"""

from __future__ import annotations

from agent_board.board.sessions import DIALOGS, current_task
from agent_board.board.times import local_date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypedDict

    from agent_board.board.document import DocumentWriter
    from agent_board.board.language import Words
    from agent_board.board.rows import Card, Row
    from agent_board.board.schema import NeedsCard, OpenRow

    class Dismissed(TypedDict):
        id: str
        gist: str
        blocks: bool  # its agent cannot go on

    class Details(TypedDict):
        key: str  # of the row, for actions
        host: str  # "" for this machine
        branch: str
        prompt: str
        message: str
        offer: str
        denied: list[str]
        steps: list[tuple[str, str]]  # status and text
        due: str  # YYYY-MM-DD or ""
        overdue: bool
        unread: bool
        reviewId: str
        subagents: int
        background: int
        handKept: bool
        dismissed: list[Dismissed]

    class ListedRow(OpenRow, Details):
        pass

    class ListedCard(NeedsCard, Details):
        id: str
        source: str
        multiple: bool
        group: str  # the same for the questions of one dialog, which are answered together
        part: str  # "1 of 3", in such a group

    class Listing(TypedDict):
        needs: list[ListedCard]
        shelves: dict[str, list[ListedRow]]  # working, waiting, stopped and done
        notices: list[str]


def listing_of(writer: DocumentWriter) -> Listing:
    board, cards = writer.board, writer.cards()
    details = {row: _details(writer, row) for row in {card.row for card in cards}}
    return {
        "needs": [_card(writer, card, details[card.row]) for card in cards],
        "shelves": {
            name: [_row(writer, row) for row in writer.shelf(name)] for name in board.shelves
        },
        "notices": list(map(writer.text, board.notices)),
    }


def calm_line(listing: Mapping[str, Any], s: Words) -> tuple[str, str]:
    """What to say, and in which colour, in place of the cards; no text if that is not known."""
    if listing["needs"] or listing["notices"] or listing.get("error"):
        return "", ""
    rows = (row for rows in listing["shelves"].values() for row in rows)
    if any(each["blocks"] for row in rows for each in row["dismissed"]):
        return s["onlyDismissed"], "yellow"
    return s["nothingNeedsYou"], "green"


def no_details() -> Details:
    return {
        "key": "",
        "host": "",
        "branch": "",
        "prompt": "",
        "message": "",
        "offer": "",
        "denied": [],
        "steps": [],
        "due": "",
        "overdue": False,
        "unread": False,
        "reviewId": "",
        "subagents": 0,
        "background": 0,
        "handKept": False,
        "dismissed": [],
    }


def _card(writer: DocumentWriter, card: Card, details: Details) -> ListedCard:
    return {
        **writer.card(card),
        **details,
        "id": card.id,
        "source": card.source,
        "multiple": card.multiple,
        "group": card.dismissal if card.part else "",
        "part": writer.s.say("part", n=card.part[0], of=card.part[1]) if card.part else "",
    }


def _row(writer: DocumentWriter, row: Row) -> ListedRow:
    return {**writer.open_row(row), **_details(writer, row)}


def _details(writer: DocumentWriter, row: Row) -> Details:
    details, text, session = no_details(), writer.text, row.session
    details["key"], details["branch"] = row.key, text(row.branch)
    details["steps"] = [(step["status"], text(step["text"])) for step in row.steps]
    details["unread"], details["reviewId"] = row.unread, row.review_id
    details["handKept"] = row.is_hand_kept
    for card in {card.dismissal: card for card in reversed(row.dismissed)}.values():
        gist = text((card.kind == "stuck" and card.note) or card.text)
        details["dismissed"].append({"id": card.id, "gist": gist, "blocks": card.source in DIALOGS})
    if row.shelf != "done":
        details["due"] = _due(row, writer.board.now)
        details["overdue"] = "" < details["due"] < local_date(writer.board.now)
    if session and row.task is current_task(session):
        details["prompt"] = text(session["prompt"])
        # Beside a turn that was cut off, the message of the one before would pass for its result.
        if session["turn"] == "ended" or row.shelf == "working":
            details["message"] = text(session["message"])
        details["offer"], details["denied"] = (
            text(session["offer"]),
            list(map(text, session["denied"])),
        )
        if row.shelf in ("working", "waiting"):
            details["subagents"], details["background"] = (
                len(session["subagents"]),
                session["background"],
            )
    return details


def _due(row: Row, now: float) -> str:
    texts = [row.title, *(row.entry.notes if row.entry else ())]
    if not any("due" in text.lower() or "截止" in text for text in texts):
        return ""
    from datetime import date

    from agent_board.board.due import due_date

    return str(due_date(texts, date.fromtimestamp(now)) or "")
