"""The two things that the board lists. Their text is raw: clean it before showing it."""

from __future__ import annotations

from agent_board.board.core.digest import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_board.board.core.shapes import (
        Item,
        Request,
        Session,
        SessionTask,
        Shelf,
        Source,
        Step,
    )
    from agent_board.board.markdown.entries import Entry


class Row:
    """A task. It comes from a `session`, a lifecycle `item`, both, or an `entry` in the file."""

    shelf: Shelf = "waiting"  # where it is listed when it has no card
    at: float | None = None
    day_only = False  # only the date of `at` is known
    finished_at: float | None = None
    context = ""
    branch = ""
    session: Session | None = None
    task: SessionTask | None = None
    item: Item | None = None
    entry: Entry | None = None
    archived = False  # it has left the progress file
    copied_in = ""  # the conflict copy of an archive that it was read from
    review_id = ""  # marking it says that the person has read the turn that just finished
    unread = False
    dismissed: Sequence[Card] = ()  # still open, but put away by the person

    def __init__(self, key: str, agent: str, project: str, title: str, steps: list[Step]) -> None:
        self.key = key
        self.agent = agent
        self.project = project
        self.title = title
        self.steps = steps
        self.cards: list[Card] = []

    @property
    def is_hand_kept(self) -> bool:
        return bool(self.entry and not self.entry.marker)

    @property
    def can_be_archived(self) -> bool:
        if self.cards or self.item or self.shelf not in ("done", "stopped"):
            return False
        if self.entry and self.entry.pinned:
            return False
        return not self.session["unjournaled"] if self.session else bool(self.entry)


class Card:
    """Something that needs the person.

    `id` is stable while that exact request is open, and never serves another one.
    """

    note = ""
    multiple = False  # several options may be picked
    part: tuple[int, int] | None = None  # it is question 1 of 3 of a dialog
    request: Request | None = None
    step: Step | None = None

    def __init__(
        self, row: Row, source: Source, identity: str, text: str, at: float | None
    ) -> None:
        self.row = row  # for an inbox question, a stand-in whose key is the question's id
        self.source = source
        self.id = mark_id(row.key, identity)
        self.dismissal = mark_id(row.key, f"dismissed {identity}")  # the mark that hides it
        self.kind = "question"
        self.text = text
        self.options: list[str] = []
        self.at = at


def mark_id(row_key: str, identity: str) -> str:
    return f"{digest(row_key)}{digest(identity)}"


def marks_without_a_row(marks: set[str], row_keys: list[str]) -> set[str]:
    rows = set(map(digest, row_keys))
    return {mark for mark in marks if mark[: len(mark) // 2] not in rows}


def stuck_card(row: Row, source: Source, identity: str, reason: str, at: float | None) -> Card:
    card = Card(row, source, identity, row.title, at)
    card.kind, card.note = "stuck", reason
    return card


def step_cards(row: Row) -> list[Card]:
    """A card for each `[?]` step, and one for all the `[!]` steps."""
    cards, blocked = [], None
    seen: dict[str, int] = {}
    for step in row.steps:
        # Closed twins count too, or an answered step's id would pass to the next.
        twin = seen[step["text"]] = seen.get(step["text"], 0) + 1
        if step["status"] in ("waiting", "blocked"):
            note, at = step.get("note", ""), step.get("at", row.at)
            identity = (
                f"{step['status']} {step['text']} {note} {step.get('at')} {step.get('options')}"
            )
            if step["status"] == "waiting":
                card = Card(row, "step", f"{identity} {twin}", step["text"], at)
                card.note, card.options = note or row.context, step.get("options", [])
                card.step = step
                cards.append(card)
            elif not blocked:
                blocked = stuck_card(row, "step", identity, note or step["text"], at)
                blocked.step = step
    return [*cards, blocked] if blocked else cards
