"""What the board's files held at one moment, and what was looked up beside them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Evidence, InboxQuestion, Item, Receipt, Session
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress


class Snapshot:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.entries = progress.entries  # those of which the board is made
        self.ticked_on: dict[Entry, str] = {}  # the day on which an editor finished each
        self.sessions: list[Session] = []
        self.items: list[Item] = []
        self.inbox: list[InboxQuestion] = []
        self.marked: set[str] = set()
        self.replies: dict[str, Receipt] = {}  # messages that have not arrived, by card id
        self.unreadable: list[str] = []
        self.conflict_copies: list[str] = []  # of the progress file, by name
        self.hook_failure = ""
        self.is_ignored: Callable[[str], bool] = lambda folder: False


class Group:
    """What was looked up outside the board's files, for grouping rows. Empty is valid."""

    def __init__(self) -> None:
        self.evidence: dict[str, Evidence] = {}  # by session name
        self.repositories: dict[str, tuple[str, str]] = {}  # project and branch, by folder
        # By an item's key: True while a Callee run works on it, False once that run was killed.
        self.runs: dict[str, bool | None] = {}


def block_folder(marker: dict[str, str] | None) -> str:
    return marker_text(marker, "dir")


def marker_text(marker: dict[str, str] | None, name: str) -> str:
    if not marker or name not in marker:
        return ""
    from urllib.parse import unquote

    return unquote(marker[name]).replace("\0", "")
