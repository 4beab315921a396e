"""Moving old work to the archive, and deleting what is spent.

The order is archive, progress file, journal, sidecars. Each step can be repeated, so after a kill
at any point the next tidy finishes the job.
"""

from __future__ import annotations

from functools import partial

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import current_task, name_of, project_of, title_of
from agent_board.board.core.times import DAY, local_date
from agent_board.board.editing.collecting import collect_left_sidecars
from agent_board.board.editing.spent_files import delete_spent_files
from agent_board.board.language import Words
from agent_board.board.markdown.blocks import Block, render_block
from agent_board.board.markdown.journal_lines import journal_line
from agent_board.board.markdown.syntax import block_key
from agent_board.board.markdown.ticks import stamp
from agent_board.board.model.board import DONE_SHELF, Board, is_old
from agent_board.board.reader import look_around, read_snapshot
from agent_board.board.store.archive import Filing
from agent_board.board.store.journal import append_journal
from agent_board.board.store.progress_file import (
    COMMAND_TIMEOUT,
    Sightings,
    board_lock,
    edit_progress,
)
from agent_board.board.store.sidecars import Sidecar, read_sidecar
from agent_board.board.store.task_changes import finish
from agent_board.board.system.processes import is_this_machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Sequel, Session, SessionTask
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.model.rows import Row
    from agent_board.board.reader import Observer
    from agent_board.board.snapshot import Snapshot
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths

    # Given a row, its key in the archive and the title that followed it, says what else to record.
    OnFiled = Callable[[Row, str, str], Sequel]

_ABANDONED = 30 * DAY


def tidy(
    paths: Paths,
    now: float,
    *,
    hand_kept: bool = False,
    observe: Observer | None = None,
    timeout: float = COMMAND_TIMEOUT,
) -> int:
    """Archive agents' finished and stopped tasks after 7 days; `hand_kept` ones too if asked."""

    def is_wanted(row: Row) -> bool:
        session = row.session
        if row.shelf == "waiting":
            return False
        # Another machine can tell whether its own session still runs, unless it never comes back.
        if session and not session["endedAt"] and not is_this_machine(session["host"]):
            return now - session["updated"] > _ABANDONED
        return is_old(row, now) and (hand_kept or bool(row.agent))

    sweep = _Sweep(paths, now, is_wanted, observe, partial(read_snapshot, paths, now))
    archived = sweep.run(timeout)
    sweep.delete_spent_files()
    return archived


def archive_row(
    paths: Paths, row_key: str, now: float, observe: Observer | None, on_filed: OnFiled
) -> Session | None:
    """Returns its session's sidecar as it was before."""
    read = partial(_read_around, paths, row_key, now)
    sweep = _Sweep(paths, now, lambda row: row.key == row_key, observe, read, on_filed)
    if not sweep.run(COMMAND_TIMEOUT):
        raise BoardError("that task is gone, or is not finished, stopped or idle")
    return sweep.first_session()


def _read_around(paths: Paths, row_key: str, now: float, progress: Progress) -> Snapshot:
    """With only what has a say in that row: its session, its twins and blocks that resume one."""
    name = row_key.partition("/")[0].partition("#")[0]
    own = f"/{name}.json"

    def has_a_say(entry: Entry) -> bool:
        if entry.key:
            return entry.key.startswith(f"{name}#")
        return entry.title in row_key or "resume" in (entry.marker or ())

    snapshot = read_snapshot(
        paths, now, progress, lambda path: read_sidecar(path) if path.endswith(own) else None
    )
    snapshot.entries = list(filter(has_a_say, progress.entries))
    return snapshot


class _Sweep:
    def __init__(
        self,
        paths: Paths,
        now: float,
        is_wanted: Callable[[Row], bool],
        observe: Observer | None,
        read: Callable[[Progress], Snapshot],
        on_filed: OnFiled | None = None,
    ) -> None:
        self._on_filed = on_filed
        self._sequel: Sequel = {}
        self._observe = observe
        self._read = read
        self._paths = paths
        self._now = now
        self._is_wanted = is_wanted
        self._archived: list[Row] = []
        self._is_left_over = False

    def run(self, timeout: float) -> int:
        collect_left_sidecars(self._paths)
        with board_lock(self._paths, timeout):
            edit_progress(self._paths, self._archive, timeout, sequel=self._sequel)
            if self._is_left_over:
                edit_progress(self._paths, self._archive, timeout, sequel=self._sequel)
            self._filing.finish()
            if self._sequel:
                finish(self._paths, self._sequel)
            append_journal(self._paths, _missing_journal_lines(self._archived), again=True)
        self._trim_sidecars()
        return len(self._archived)

    def delete_spent_files(self) -> None:
        delete_spent_files(self._paths, self._snapshot, self._group, self._board)

    def _archive(self, progress: Progress) -> Preparation:
        self._snapshot = self._read(progress)
        self._group = look_around(self._snapshot, self._observe)
        self._board = Board(
            self._snapshot, self._snapshot.inbox, self._group, Words("en"), self._now
        )
        self._saved_on = Sightings(self._paths).saved_on()
        self._filing = Filing(self._paths, progress)
        chosen = [row for row in self._board.rows if row.can_be_archived and self._is_wanted(row)]
        # A task is stamped in an edit of its own, so that a repeated filing knows it again.
        self._is_left_over = not self._is_left_over and any(map(self._stamp_for, chosen))
        self._archived = [] if self._is_left_over else chosen
        self._sequel.clear()  # type: ignore[attr-defined]
        for row in reversed(self._archived):
            key = self._file(progress, row)
            if self._on_filed:
                above = progress.title_after(row.entry) if row.entry else ""
                self._sequel.update(self._on_filed(row, key, above))
                if not row.session:  # A session's task stays on the board by its sidecar.
                    self._sequel["filed"] = key, self._filing.copies_before(key) + 1
        for row in self._board.rows:
            if row.entry and (day := self._stamp_for(row)):
                stamp(progress, row.entry, day)
        for entry in sorted(
            (row.entry for row in self._archived if row.entry), key=lambda e: e.start
        ):
            progress.remove(entry)
        return self._filing.write

    def _stamp_for(self, row: Row) -> str:
        """The day of a finished hand-kept task whose stamp is missing or out of date."""
        if not (row.entry and row.is_hand_kept and row.shelf == "done"):
            return ""
        return self._snapshot.ticked_on.get(row.entry, self._saved_on if row.at is None else "")

    def _file(self, progress: Progress, row: Row) -> str:
        """Returns its key in the archive."""
        filing, project = self._filing, _written_project(row)
        date, key = local_date(row.finished_at or row.at or self._now), ""
        if row.session and row.task:
            state = "done" if row.finished_at else "ended"
            lines, persons = render_block(row.session, row.task, state, dated=True), []
            if row.entry:
                block = Block(progress, row.entry)
                lines, persons = block.rewritten(lines), block.persons_lines()
            key = filing.add_block(project, date, lines, persons)
        elif row.entry:
            # A copy that differs may hold words of the person's.
            distinct = {progress.content_of(each): each for each in (*row.entry.copies, row.entry)}
            for entry in distinct.values():
                lines = progress.lines_of(entry)
                if entry.key:
                    persons = Block(progress, entry).persons_lines()
                    key = filing.add_block(project, date, lines, persons)
                elif entry.marker and "updated" in entry.marker:
                    key = filing.add_block(project, date, lines, lines)
                else:
                    key = filing.add_task(project, date, lines, entry.title * bool(row.finished_at))
        return key

    def first_session(self) -> Session | None:
        """That of the first archived row as it is stored, without what evidence has added."""
        session = self._archived[0].session
        name = name_of(session) if session else ""
        return next((each for each in self._snapshot.sessions if name_of(each) == name), None)

    def _trim_sidecars(self) -> None:
        archived = {row.key for row in self._archived}
        for session in self._snapshot.sessions:
            name = name_of(session)
            gone = [
                task for task in session["tasks"] if block_key(name, task["number"]) in archived
            ]
            evidence = self._group.evidence.get(name, {})
            quiet = self._now - max(session["updated"], evidence.get("activeAt", 0))
            if gone or not (session["tasks"] or evidence.get("alive") or quiet <= DONE_SHELF):
                sidecar = Sidecar(self._paths, name)
                with sidecar.lock(COMMAND_TIMEOUT):
                    _trim(sidecar, session, gone, is_open=bool(evidence.get("alive")))


def _trim(sidecar: Sidecar, seen: Session, gone: list[SessionTask], *, is_open: bool) -> None:
    """An open session keeps its sidecar, or it would pass for one that can be resumed."""
    if not (session := sidecar.load()):
        return
    # If it has come back to life meanwhile, it keeps its current task.
    has_moved_on = session != seen
    revived = current_task(session) if has_moved_on else None
    kept = [task for task in session["tasks"] if task not in gone or task is revived]
    if session["tasks"] and (last := session["tasks"][-1]) not in kept:
        for task in kept[-1:]:
            task["followedBy"] = last.get("followedBy", last["number"])
        # These were about the task that has gone.
        session.update({"prompt": "", "message": "", "offer": "", "denied": [], "requests": []})
    if kept or is_open:
        sidecar.save({**session, "tasks": kept})
    elif not has_moved_on:
        sidecar.remove()


def _written_project(row: Row) -> str:
    if row.session and row.task:
        return project_of(row.session, row.task)
    return row.entry.project if row.entry else ""


def _missing_journal_lines(rows: list[Row]) -> list[str]:
    """A session that was never heard to end could not journal its stepless task."""
    return [
        journal_line(row.finished_at, _written_project(row), title_of(row.task), title_of(row.task))
        for row in rows
        if row.task and row.finished_at and not row.steps and not row.task["journaled"]
    ]
