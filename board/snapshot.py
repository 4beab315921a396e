"""One reading of the board's files. It takes no lock and writes nothing."""

from __future__ import annotations

import os

from agent_board.board.entries import block_key
from agent_board.board.hook_log import hook_trouble
from agent_board.board.lifecycle_items import read_items
from agent_board.board.marks import read_marks
from agent_board.board.processes import is_alive
from agent_board.board.progress_file import read_progress
from agent_board.board.receipts import pending_messages
from agent_board.board.repository import repository_of
from agent_board.board.sessions import name_of, read_sessions, read_sidecar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.lifecycle_items import Item
    from agent_board.board.paths import Paths
    from agent_board.board.progress import Progress
    from agent_board.board.receipts import Receipt
    from agent_board.board.records import RecordReader
    from agent_board.board.shapes import Evidence, Session

    Observer = Callable[[Session], Evidence]


class Snapshot:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.sessions: list[Session] = []
        self.items: list[Item] = []
        self.marked: set[str] = set()
        self.replies: dict[str, Receipt] = {}  # messages that have not arrived, by card id
        self.unreadable: list[str] = []
        self.hook_failure = ""


class Group:
    """What was looked up outside the board's files, for grouping rows. Empty is valid."""

    def __init__(self) -> None:
        self.evidence: dict[str, Evidence] = {}  # by session name
        self.repositories: dict[str, tuple[str, str]] = {}  # project and branch, by folder


def read_snapshot(
    paths: Paths, now: float, progress: Progress | None = None, read: RecordReader = read_sidecar
) -> Snapshot:
    """A writer passes the `progress` that it is about to change; a live view, one that it kept."""
    sessions, unreadable = read_sessions(paths, read)
    known = {block_key(name_of(s), task["number"]) for s in sessions for task in s["tasks"]}
    snapshot = Snapshot(progress or read_progress(paths, known))
    snapshot.sessions, snapshot.unreadable = sessions, unreadable
    snapshot.items, unreadable_items = read_items(paths)
    snapshot.unreadable += unreadable_items
    snapshot.marked = read_marks(paths)
    snapshot.replies = pending_messages(paths)
    snapshot.hook_failure = hook_trouble(paths, sessions, now)
    return snapshot


def look_around(snapshot: Snapshot, observe: Observer | None = None) -> Group:
    group = Group()
    for session in snapshot.sessions:
        if session["tasks"] and (not session["endedAt"] or session["turn"] == "running"):
            evidence = observe(session) if observe else {}
            if (alive := is_alive(session["process"])) is not None:
                evidence["alive"] = alive
            group.evidence[name_of(session)] = evidence
    folders = {item["workspace"] for item in snapshot.items}
    folders.update(block_folder(entry.marker) for entry in snapshot.progress.entries)
    group.repositories = {name: repository_of(name) for name in folders if os.path.isabs(name)}
    return group


def block_folder(marker: dict[str, str] | None) -> str:
    if not marker or "dir" not in marker:
        return ""
    from urllib.parse import unquote

    return unquote(marker["dir"]).replace("\0", "")
