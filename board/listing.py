"""What every view is given: the document's cards and rows, their wording and their actions.

All text here is clean, and still has to be escaped for wherever it is shown.
"""

from __future__ import annotations

from agent_board.board.core.sessions import current_task, is_sent_back, name_of
from agent_board.board.core.times import MINUTE, clock_time, local_date
from agent_board.board.markdown.steps import CLOSED, NOTE_SEPARATOR
from agent_board.board.model.entry_rows import notes_of
from agent_board.board.model.rows import is_dialog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    from agent_board.board.document import DocumentWriter
    from agent_board.board.language import Words
    from agent_board.board.model.rows import Card, Row
    from agent_board.board.view_types import Action, Cell, Details, ListedCard, ListedRow, Listing

REMARK_LENGTH = 60
_STALLED = 15 * MINUTE


def listing_of(
    writer: DocumentWriter,
    list_row: Callable[[DocumentWriter, Row], ListedRow] | None = None,
    is_wanted: Callable[[Row], bool] | None = None,
) -> Listing:
    """A live view passes a `list_row` that remembers."""
    list_row = list_row or listed_row
    shelves = {name: filter(is_wanted, writer.shelf(name)) for name in writer.board.shelves}
    return {
        "needs": [listed_card(writer, card) for card in writer.cards()],
        "shelves": {
            name: sorted([list_row(writer, row) for row in rows], key=_due_first)
            for name, rows in shelves.items()
        },
        "notices": list(map(writer.text, writer.board.notices)),
    }


def _due_first(row: ListedRow) -> bool:
    """A hand-kept task has no time, and would come after every session."""
    return not row["isDue"]


def calm_line(listing: Mapping[str, Any], words: Words) -> Cell:
    """What to say in place of the cards; no text if it is not known that nobody waits."""
    if listing["needs"] or listing["notices"] or listing.get("error"):
        return "", ""
    if any(row["blocked"] for rows in listing["shelves"].values() for row in rows):
        return words["onlyDismissed"], "yellow"
    if any(row.get("mayWait") for row in listing["shelves"]["working"]):
        return words["onlyUnsure"], "yellow"
    return words["nothingNeedsYou"], "green"


def may_break_calm(row: Row) -> bool:
    """`calm_line` says the same of a listing that has only such rows."""
    return row.is_open or bool(row.dismissed)


def cards_in(listing: Listing) -> list[ListedCard]:
    """With the questions that are on rows."""
    rows = (row for rows in listing["shelves"].values() for row in rows)
    return listing["needs"] + [row["question"] for row in rows if row["question"]]


def is_blocked(row: Row) -> bool:
    return any(map(is_dialog, row.dismissed))


def _may_wait(row: Row) -> bool:
    """Its agent would not say so if it had a dialog open, and it has fallen silent."""
    is_blind = row.evidence and row.evidence.get("doubt") == "dialog"
    return bool(is_blind and row.shelf == "working" and row.quiet > MINUTE)


def gist_of(card: ListedCard) -> str:
    """What a card says where there is room for one line."""
    return (card["kind"] == "stuck" and card["note"]) or card["text"]


def no_details() -> Details:
    return {
        "key": "",
        "session": "",
        "host": "",
        "place": "",
        "branch": "",
        "prompt": "",
        "message": "",
        "offer": "",
        "denied": [],
        "steps": [],
        "stepNotes": [],
        "notes": [],
        "unread": False,
        "reviewId": "",
        "handKept": False,
        "dismissed": [],
        "blocked": False,
        "lines": [],
        "remarks": [],
        "actions": [],
    }


def lines_of(row: ListedRow, shelf: str) -> list[Cell]:
    """The most telling comes first. None repeats the title."""
    step, prompt = (_current_step(row), "step"), (row["prompt"], "prompt")
    said = (row["offer"] or row["message"], "said")
    if shelf == "working":
        lines = [step, prompt, said]
    else:
        lines = [said, step] if row["offer"] else [step, said]
        lines += [prompt] * (shelf == "waiting")
    if row["handKept"] and shelf != "done":
        lines.append((" · ".join(row["notes"]), "note"))
    title = row["title"]
    start = title[:-1] if title.endswith("…") else None
    return [
        (text, kind)
        for text, kind in lines
        if text and text != title and not (start and text.startswith(start))
        if kind != "step" or shelf != "done"
    ]


def listed_card(writer: DocumentWriter, card: Card) -> ListedCard:
    listed: ListedCard = {
        **writer.card(card),
        **_details(writer, card.row),
        "id": card.id,
        "source": card.source,
        "descriptions": _descriptions(writer, card),
        "multiple": card.multiple,
        "group": card.dismissal if card.part else "",
        "part": writer.words.say("part", n=card.part[0], of=card.part[1]) if card.part else "",
    }
    listed["actions"].insert(0, "dismiss")
    if card.row.is_open and card.takes_yes:
        listed["actions"].append("yes")
    if card.row.is_hand_kept and card.at is None:
        listed["age"] = ""  # That is usual, and no news.
    return listed


def _current_step(row: ListedRow) -> str:
    """With its note."""
    for (status, text), note in zip(row["steps"], row["stepNotes"], strict=True):
        if note and text == row["step"] and status not in CLOSED:
            return f"{text}{NOTE_SEPARATOR}{note}"
    return row["step"] or ""


def listed_row(writer: DocumentWriter, row: Row) -> ListedRow:
    due = _due(row, writer.board.now) if row.shelf == "waiting" else ""
    listed: ListedRow = {
        **writer.open_row(row),
        **_details(writer, row),
        "isDue": bool(due) and due <= local_date(writer.board.now),
        "question": None,
        "mayWait": _may_wait(row),
    }
    listed["lines"] = lines_of(listed, row.shelf)
    if row.question:
        listed["question"] = {
            **listed_card(writer, row.question),
            "actions": ["yes"] if row.question.takes_yes else [],
        }
        listed["remarks"].append((writer.words["asks"], "yellow"))
    if row.review_id:
        listed["actions"].insert(0, "mark")
    if row.unread:
        listed["remarks"].insert(len(row.dismissed), (writer.words["readyToReview"], "green"))
    if listed["denied"]:
        listed["remarks"].append((writer.words.say("denied", action=listed["denied"][-1]), "red"))
    if row.is_hand_kept and row.at is None:
        listed["age"] = ""
    return listed


def _descriptions(writer: DocumentWriter, card: Card) -> list[str]:
    """One that only repeats its option is left out."""
    described = [*card.descriptions, *[""] * len(card.options)]
    pairs = zip(card.options, described, strict=False)
    return [writer.text(text) if text != option else "" for option, text in pairs]


def _details(writer: DocumentWriter, row: Row) -> Details:
    details, text, session = no_details(), writer.text, row.session
    details["key"], details["branch"] = row.key, text(row.branch)
    details["session"], details["place"] = name_of(session) if session else "", writer.place(row)
    details["steps"] = [(step["status"], text(step["text"])) for step in row.steps]
    details["stepNotes"] = [text(step["note"]) if "note" in step else "" for step in row.steps]
    details["notes"] = list(map(text, notes_of(row)))
    details["unread"], details["reviewId"] = row.unread, row.review_id
    details["handKept"], details["actions"] = row.is_hand_kept, _actions(row)
    details["remarks"] = _remarks(writer, row)
    if (item := row.item) and item["state"] != "closed":
        details["item"] = {
            "key": item["key"],
            "name": text(item["id"]),
            "approved": item["approved"],
        }
    if row.dismissed:
        details["dismissed"] = [card.id for card in row.dismissed]
        details["blocked"] = is_blocked(row)
    if session and row.task is current_task(session):
        details["prompt"], details["offer"] = text(session["prompt"]), text(session["offer"])
        # Beside a turn that was cut off, the message of the one before would pass for its result.
        if session["turn"] == "ended" or row.shelf == "working":
            details["message"] = text(session["message"])
        details["denied"] = list(map(text, session["denied"]))
    return details


def _actions(row: Row) -> list[Action]:
    is_closed = (
        row.session
        and not row.is_open
        and (row.session["endedAt"] or row.task is current_task(row.session))
    )
    allowed: dict[Action, object] = {
        "undo": row.dismissed,
        "tick": row.is_hand_kept and row.shelf != "done",
        "untick": row.is_hand_kept and any(step["status"] == "done" for step in row.steps),
        "edit": row.is_hand_kept,
        "remove": row.is_hand_kept,
        "archive": row.can_be_archived,
        "open": row.session,
        "send": row.is_open,
        "stop": row.is_open and row.session and row.session["turn"] == "running",
        "resume": is_closed,
        "jump": row.session and not is_closed,
        "copy": row.session,
    }
    return [action for action, applies in allowed.items() if applies]


def _remarks(writer: DocumentWriter, row: Row) -> list[Cell]:
    words, now, session, found = writer.words, writer.board.now, row.session, []
    for card in {card.dismissal: card for card in reversed(row.dismissed)}.values():
        blocks = is_dialog(card) and "guessed" not in (row.evidence or {})
        key, colour = ("stillBlocked", "red") if blocks else ("wasDismissed", "dim")
        gist = writer.text((card.kind == "stuck" and card.note) or card.text)
        found.append((words.say(key, request=gist), colour))
    if row.item and row.item["unfinished"]:
        found.append((words["closedUnfinished"], "yellow"))
    if row.item and row.item["returns"] and not row.cards:
        key = "sentBack" if is_sent_back(row.item) else "withdrawn"
        found.append((writer.text(words.say(key, run=row.item["run"])), "yellow"))
    if row.overlap:
        (name, title), more = row.overlap[0], len(row.overlap) - 1
        warning = words.say("overlaps" if more else "overlap", name=name, title=title, n=more)
        found.append((writer.text(warning), "red"))
    if row.nearly_full:
        found.append((words.say("nearlyFull", percent=row.nearly_full), "red"))
    if row.shelf != "done" and (due := _due(row, now)):
        key, colour = ("overdue", "red") if due < local_date(now) else ("due", "yellow")
        found.append((words.say(key, date=due), colour))
    if session and row.shelf != "done" and row.task is current_task(session):
        found += _remarks_on_turn(writer, row, session["turn"])
    if session and row.shelf in ("working", "waiting") and row.task is current_task(session):
        counts = {"subagents": len(session["subagents"]), "background": session["background"]}
        found += [(words.say(key, n=count), "cyan") for key, count in counts.items() if count]
    return found


def _remarks_on_turn(writer: DocumentWriter, row: Row, turn: str) -> Iterator[Cell]:
    words, now, evidence = writer.words, writer.board.now, row.evidence or {}
    if turn == "interrupted":
        yield words["interrupted"], "yellow"
    if row.unconfirmed and row.shelf == "waiting":
        yield words["unconfirmed"], "yellow"
    if row.resumes_at:
        yield words.say("resumesAt", time=clock_time(row.resumes_at, now)), "cyan"
    if row.shelf != "working":
        return
    if failing := evidence.get("failing"):
        yield words.say("failing", command=_short(writer, failing[0]), n=failing[1]), "red"
    if _may_wait(row):
        yield words.say("mayWait", time=words.duration(row.quiet)), "yellow"
    elif row.quiet > _STALLED:
        yield words.say("stalled", time=words.duration(row.quiet)), "yellow"
    if activity := activity_of(writer, row, REMARK_LENGTH):
        yield activity, "cyan"


def activity_of(writer: DocumentWriter, row: Row, length: int = 600) -> str:
    """The tool call that is running, and for how long."""
    if row.shelf != "working" or not (running := (row.evidence or {}).get("running")):
        return ""
    call = _short(writer, ": ".join(filter(None, (running["tool"], running["subject"]))), length)
    age = writer.board.now - running["at"]
    return f"{call}, {writer.words.duration(age)}" if age >= MINUTE else call


def _short(writer: DocumentWriter, text: str, length: int = REMARK_LENGTH) -> str:
    text = writer.text(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _due(row: Row, now: float) -> str:
    texts = [*(row.entry.notes if row.entry else ()), row.title]
    if not any("due" in text.lower() or "截止" in text for text in texts):
        return ""
    from datetime import date

    from agent_board.board.markdown.due import due_date

    return str(due_date(texts, date.fromtimestamp(now)) or "")
