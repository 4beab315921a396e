"""The two things that the board lists. Their text is raw: clean it before showing it."""

from __future__ import annotations

from agent_board.board.core.digest import digest
from agent_board.board.core.sessions import DIALOGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_board.board.core.shapes import (
        Evidence,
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

    __slots__ = (
        "agent", "archived", "at", "branch", "cards", "context", "copied_in", "day_only",
        "dismissed", "entry", "evidence", "finished_at", "is_open", "item", "key", "nearly_full",
        "overlap", "project", "question", "quiet", "resumes_at", "review_id", "session", "shelf",
        "steps", "task", "title", "unconfirmed", "unread",
    )  # fmt: skip

    def __init__(self, key: str, agent: str, project: str, title: str, steps: list[Step]) -> None:
        self.key = key
        self.agent = agent
        self.project = project
        self.title = title
        self.steps = steps
        self.cards: list[Card] = []
        self.shelf: Shelf = "waiting"  # where it is listed when it has no card
        self.at: float | None = None
        self.day_only = False  # only the date of `at` is known
        self.finished_at: float | None = None
        self.context = ""
        self.branch = ""
        self.session: Session | None = None
        self.task: SessionTask | None = None
        self.item: Item | None = None
        self.entry: Entry | None = None
        self.archived = False  # it has left the progress file
        self.copied_in = ""  # the conflict copy of an archive that it was read from
        self.review_id = ""  # marking it says that the person has read the turn that just finished
        self.unread = False
        self.question: Card | None = None  # one that ended its turn, and does not hold the work up
        self.evidence: Evidence | None = None
        self.is_open = False  # it is the current task of a session that is not over
        self.quiet = 0.0  # seconds since its session's last sign of life
        self.unconfirmed = False  # it is silent in a turn, and nothing shows whether it still runs
        self.resumes_at: float | None = None  # it will go on by itself then, after a usage limit
        # The name of each file that another open session has edited too, and that one's title.
        self.overlap: Sequence[tuple[str, str]] = ()
        self.nearly_full = 0  # how full its context is, in percent, if that calls for a warning
        self.dismissed: Sequence[Card] = ()  # still open, but put away by the person

    @property
    def is_hand_kept(self) -> bool:
        return bool(self.entry and self.entry.is_hand_kept)

    @property
    def is_idle(self) -> bool:
        """Its session is open, and neither works nor waits for anything but a new prompt."""
        session = self.session
        if not session or self.shelf != "waiting" or self.resumes_at:
            return False
        is_busy = session["turn"] == "running" or session["subagents"] or session["background"]
        return not (is_busy or any(map(is_dialog, self.dismissed)))

    @property
    def can_be_archived(self) -> bool:
        if self.cards or self.item or not (self.shelf in ("done", "stopped") or self.is_idle):
            return False
        if self.entry and self.entry.pinned:
            return False
        return not self.session["unjournaled"] if self.session else bool(self.entry)


class Card:
    """Something that needs the person.

    `id` is stable while that exact request is open, and never serves another one.
    """

    note = ""
    descriptions: Sequence[str] = ()  # of its options, if any has one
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

    def offers(self, choices: Sequence[int]) -> bool:
        return all(0 <= index < len(self.options) for index in choices)

    @property
    def takes_yes(self) -> bool:
        if self.source not in ("offer", "closing") or self.options:
            return False
        from agent_board.board.core.yes_or_no import takes_yes

        return takes_yes(self.text)


def is_dialog(card: Card) -> bool:
    return card.source in DIALOGS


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
