"""The types of what views are given. What another machine sends is checked against them.

Short commands import this only under `TYPE_CHECKING`, since pydantic would slow them.
"""

from typing import Annotated, Literal, NotRequired

from annotated_types import Interval, Len
from typing_extensions import TypedDict

from agent_board.board.core.shapes import Shelf
from agent_board.board.schema import NeedsCard, OpenRow

Status = Literal["added", "changed", "deleted", "renamed"]
PartKind = Literal["text", "command", "markdown", "diff"]
Percent = Annotated[int, Interval(ge=0, le=100)]
Cell = tuple[str, str]  # text and style
Action = Literal[
    "dismiss",
    "undo",
    "mark",
    "tick",
    "untick",
    "edit",
    "remove",
    "archive",
    "open",
    "jump",
    "copy",
    "send",
    "stop",
    "resume",
    "yes",
]


class ListedItem(TypedDict):
    """An open Story or Epic, which the person can send back."""

    key: str  # its own, since a session's row moves on to the next item
    name: str
    approved: bool  # so the approval can be withdrawn


class Details(TypedDict):
    key: str  # of the row, for actions
    session: str  # its name, for actions on it; "" if there is none
    host: str  # "" for this machine
    place: str  # its host, project and branch, and what else tells its worktree from others
    branch: str
    prompt: str
    message: str
    offer: str
    denied: list[str]
    steps: list[tuple[str, str]]  # status and text
    stepNotes: list[str]  # one for each step, or "" for it
    notes: list[str]  # its context, and the person's notes
    unread: bool
    reviewId: str
    handKept: bool
    dismissed: list[str]  # the ids of its dismissed cards
    blocked: bool  # by one of those
    lines: list[Cell]  # under a row's title, with their kinds; a compact view has the first
    remarks: list[Cell]  # short facts beside it, with their colours
    actions: list[Action]
    item: NotRequired[ListedItem]


class ListedRow(OpenRow, Details):
    isDue: bool  # today or earlier
    question: "ListedCard | None"  # one that can be answered on the row
    mayWait: NotRequired[bool]  # it has fallen silent, and its agent reports no dialogs


class ListedCard(NeedsCard, Details):
    id: str
    source: str
    descriptions: list[str]  # one for each option, or "" for it
    multiple: bool
    group: str  # the same for the questions of one dialog, which are answered together
    part: str  # "1 of 3", in such a group


class Listing(TypedDict):
    needs: list[ListedCard]
    shelves: dict[str, list[ListedRow]]  # working, waiting, stopped and done
    notices: list[str]


class Changed(TypedDict):
    """What an action did to a task."""

    id: str  # for `undo`
    message: str


class ShownWindow(TypedDict):
    length: str
    percent: Percent | None  # None once it has reset
    resets: str
    colour: Literal["", "dim", "yellow", "red"]


class ShownAccount(TypedDict):
    name: str
    folder: str
    windows: Annotated[list[ShownWindow], Len(1, 4)]
    asOf: str  # when an old reading was taken; "" for a current one


class SessionMeters(TypedDict):
    """What is not known is empty."""

    model: str
    context: str
    percent: Percent | None  # None unless the size of its window is known
    nearlyFull: bool
    spent: str  # its tokens and its cost


class ShownTurn(TypedDict):
    prompt: str
    message: str  # Markdown
    time: str
    note: str


class SessionDetail(TypedDict):
    session: str
    id: str
    agent: str
    place: str
    folder: str
    title: str
    state: Shelf | Literal["needs"]
    why: str
    key: str
    reviewId: str
    unread: bool
    actions: list[Action]
    remarks: list[Cell]
    activity: str
    meters: SessionMeters
    turns: list[ShownTurn]  # newest first
    earlier: bool  # there are more


class ChangedFile(TypedDict):
    path: str
    status: Status
    added: int
    removed: int
    patch: str
    note: str


class Changes(TypedDict):
    summary: str
    notes: list[str]
    files: list[ChangedFile]


class Part(TypedDict):
    kind: PartKind
    label: str  # one line, or ""; for a diff, the file and what happens to it
    text: str  # for a diff, unified hunks, or "" if there is nothing to compare


class Scope(TypedDict):
    """A wider way to allow than this once."""

    id: str
    label: str
    detail: str  # lines that say what it lets through, and for how long


class WholeRequest(TypedDict):
    folder: str
    text: str  # the parts, in plain form
    token: str  # names exactly this card, all that is here, and the files as they are now
    parts: list[Part]
    scopes: list[Scope]


class ReplyStatus(TypedDict):
    open: bool
    mustRead: bool  # the first option needs the token of the whole request
    state: Literal["", "kept", "sent", "not-delivered", "unknown"]
    hint: str
    # The reply that is kept, or that has not arrived:
    choices: list[int]
    text: str
