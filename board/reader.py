"""Reading the board from disk. It takes no lock, and writes nothing unless it is asked to."""

from __future__ import annotations

import os

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import ends_on_question, name_of
from agent_board.board.core.times import date_before
from agent_board.board.document import DocumentWriter
from agent_board.board.markdown.editor_ticks import is_reopened
from agent_board.board.markdown.journal_lines import parse_journal
from agent_board.board.markdown.syntax import block_key
from agent_board.board.model.board import Board
from agent_board.board.model.entry_rows import entry_rows
from agent_board.board.snapshot import Group, Snapshot, block_folder
from agent_board.board.store.hook_log import hook_trouble
from agent_board.board.store.ignoring import ignored_folders
from agent_board.board.store.inbox import read_inbox
from agent_board.board.store.items import read_items, run_lock
from agent_board.board.store.journal import hand_kept_names, month_files, read_journal
from agent_board.board.store.marks import read_marks
from agent_board.board.store.progress_file import Sightings, conflict_copies, read_progress
from agent_board.board.store.receipts import pending_messages
from agent_board.board.store.sidecars import read_sessions, read_sidecar
from agent_board.board.system.files import modified_at
from agent_board.board.system.git import repository_of
from agent_board.board.system.processes import is_alive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from agent_board.board.core.shapes import Evidence, Session
    from agent_board.board.language import Words
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.model.rows import Row
    from agent_board.board.schema import Document, FinishedTask
    from agent_board.board.store.records import RecordReader
    from agent_board.board.system.paths import Paths

    T = TypeVar("T")

    Observer = Callable[[Session], Evidence]


class Reading:
    """The board at one moment. `observe` brings the agents' own evidence."""

    def __init__(
        self,
        paths: Paths,
        words: Words,
        observe: Observer,
        now: float,
        project: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._paths = paths
        self._snapshot = snapshot = read_snapshot(paths, now, progress)
        self.board = Board(snapshot, snapshot.inbox, look_around(snapshot, observe), words, now)
        self.writer = DocumentWriter(self.board, words, os.path.expanduser("~"), project)

    def note_editor_ticks(self) -> None:
        """Writes down what was seen, if a task's stamp is out of date or is going to be."""
        progress = self._snapshot.progress
        if self._snapshot.ticked_on or any(map(is_reopened, progress.entries)):
            Sightings(self._paths).glimpse(progress)

    def document(self, days: int | None = None) -> Document:
        past = Past(self._paths, self.writer, self._snapshot.sessions, days or 1)
        if not days:
            return self.writer.document(past.journal, past.archived)
        finished = past.finished()  # First, since it may add a notice.
        document = self.writer.document(past.journal, past.archived)
        document["finished"] = finished
        return document


class Past:
    """The last days, from the journals and the archives. An unreadable one becomes a notice."""

    def __init__(
        self, paths: Paths, writer: DocumentWriter, sessions: list[Session], days: int
    ) -> None:
        self._paths, self._writer, self._days = paths, writer, days
        self._since = since = date_before(writer.board.now, days - 1)
        self._archived: list[Row] | None = None
        self.journal = self._read_months("journal", lambda path: read_journal(path, since))
        for session in sessions:
            if session["unjournaled"]:
                self.journal += parse_journal(session["unjournaled"], since)

    def finished(self) -> list[FinishedTask]:
        names = hand_kept_names(self._paths)
        return self._writer.finished(self.journal, self.archived(), names, self._days)

    def archived(self) -> list[Row]:
        if self._archived is None:
            self._archived = self._read_months("archive", self._read_archive)
        return self._archived

    def _read_months(self, kind: str, read: Callable[[str], list[T]]) -> list[T]:
        found = []
        for path in month_files(self._paths, kind, self._since):
            try:
                found += read(path)
            except (BoardError, OSError) as error:
                self._writer.board.notices.append(self._writer.words.reason(error))
        return found

    def _read_archive(self, path: str) -> list[Row]:
        from agent_board.board.store.archive import Month
        from agent_board.board.store.unfinished import Unfinished

        month, filings = Month(path), Unfinished(self._paths).filings
        words, now = self._writer.words, self._writer.board.now
        rows = entry_rows(month.archive.every_entry, Group(), words, now)
        # A sync tool's conflict copy has more in its name than a month and a continuation's number.
        is_copy = not path.rpartition("-archive-")[2][:-3].replace("-", "").isdecimal()
        seen: dict[str, int] = {}
        for row in rows:
            row.archived, row.copied_in = True, path if is_copy else ""
            if row.entry and row.shelf == "done":
                row.finished_at = row.finished_at or month.filed_on.get(row.entry)
            if row.entry and filings and (task := month.fingerprint_of(row.entry)) in filings:
                seen[task] = seen.get(task, 0) + 1
                row.archived = seen[task] <= filings[task][1]
        return rows


class _BlockKeys:
    """Of the sessions' tasks. Only a block of version 0.1 asks for them."""

    def __init__(self, sessions: list[Session]) -> None:
        self._unread = (block_key(name_of(s), t["number"]) for s in sessions for t in s["tasks"])
        self._keys: set[str] = set()

    def __contains__(self, key: object) -> bool:
        self._keys.update(self._unread)
        return key in self._keys


def read_snapshot(
    paths: Paths, now: float, progress: Progress | None = None, read: RecordReader = read_sidecar
) -> Snapshot:
    """A writer passes the `progress` that it is about to change; a live view, one that it kept."""
    sessions, unreadable = read_sessions(paths, read)
    snapshot = Snapshot(progress or read_progress(paths, _BlockKeys(sessions)))
    snapshot.ticked_on = Sightings(paths).days(snapshot.progress)
    snapshot.sessions, snapshot.unreadable = sessions, unreadable
    snapshot.items, unreadable_items = read_items(paths)
    snapshot.inbox, unreadable_questions = read_inbox(paths)
    snapshot.unreadable += unreadable_items + unreadable_questions
    snapshot.conflict_copies = conflict_copies(paths)
    snapshot.is_ignored = ignored_folders(paths)
    try:
        snapshot.marked = read_marks(paths)
    except (BoardError, OSError):  # Dismissed cards come back, so a notice says why.
        snapshot.unreadable.append(os.path.basename(paths.marks))
    snapshot.replies = pending_messages(paths)
    snapshot.hook_failure = hook_trouble(paths, sessions, now)
    return snapshot


def look_around(snapshot: Snapshot, observe: Observer | None = None) -> Group:
    group = Group()
    for session in filter(may_be_open, snapshot.sessions):
        group.evidence[name_of(session)] = evidence_about(session, observe)
    for item in snapshot.items:
        if item["state"] in ("active", "paused"):
            from agent_board.board.system.locks import is_leased

            group.runs[item["key"]] = is_leased(run_lock(item["database"], item["id"]))
    folders = {item["workspace"] for item in snapshot.items}
    folders.update(block_folder(entry.marker) for entry in snapshot.entries if entry.names_folder)
    group.repositories = {name: repository_of(name) for name in folders if os.path.isabs(name)}
    return group


def may_be_open(session: Session) -> bool:
    """An agent may also end a session to rewind it, and then go on with it."""
    if not session["endedAt"] or session["turn"] == "running":
        return True
    if session.get("locked") and is_alive(session["process"] or session.get("server")):
        return True
    return "server" in session and ends_on_question(session) and bool(session["requests"])


def evidence_about(session: Session, observe: Observer | None) -> Evidence:
    """Without an observer, a transcript is only a sign of life."""
    evidence = observe(session) if observe else {"activeAt": modified_at(session["transcript"])}
    if (alive := is_alive(session["process"])) is not None:
        evidence["alive"] = alive and evidence.get("alive", True)  # It may have left the session.
    elif is_alive(session.get("server")) is False:  # While it lives, it may have let this one go.
        evidence["alive"] = False
    return evidence
