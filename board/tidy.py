"""Moving old work to the archive, and deleting what is spent.

The order is journal, archive, progress file, sidecars. Each step can be repeated, so after a kill
at any point the next tidy finishes the job.
"""

from __future__ import annotations

from itertools import pairwise

from agent_board.board import files
from agent_board.board.archive import Filing
from agent_board.board.blocks import added_lines, render_block
from agent_board.board.errors import BoardError
from agent_board.board.hand_kept import stamp
from agent_board.board.inbox import read_inbox
from agent_board.board.journal import append_journal, journal_line
from agent_board.board.language import Words
from agent_board.board.model import DONE_SHELF, Board, is_old
from agent_board.board.progress_file import COMMAND_PATIENCE, board_lock, edit_progress
from agent_board.board.sessions import Sidecar, name_of, project_of, title_of
from agent_board.board.snapshot import look_around, read_snapshot
from agent_board.board.spent_files import delete_spent_files
from agent_board.board.times import local_date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.paths import Paths
    from agent_board.board.progress import Progress
    from agent_board.board.rows import Row


def tidy(
    paths: Paths, now: float, *, hand_kept: bool = False, patience: float = COMMAND_PATIENCE
) -> int:
    """Archive agents' finished and stopped tasks after 7 days; `hand_kept` ones too if asked."""
    return _Sweep(paths, now, lambda row: is_old(row, now) and (hand_kept or bool(row.agent))).run(
        patience
    )


def archive_task(paths: Paths, row_key: str, now: float) -> None:
    """Archive one finished or stopped task now."""
    if not _Sweep(paths, now, lambda row: row.key == row_key).run(COMMAND_PATIENCE):
        raise BoardError("that task is gone, or is neither finished nor stopped")


class _Sweep:
    def __init__(self, paths: Paths, now: float, is_wanted: Callable[[Row], bool]) -> None:
        self._paths = paths
        self._now = now
        self._is_wanted = is_wanted
        self._archived: list[Row] = []

    def run(self, patience: float) -> int:
        with board_lock(self._paths, patience):
            edit_progress(self._paths, self._archive, patience)
        self._trim_sidecars()
        delete_spent_files(self._paths, self._snapshot, self._group, self._board, self._inbox)
        return len(self._archived)

    def _archive(self, progress: Progress) -> None:
        self._snapshot = read_snapshot(self._paths, self._now, progress)
        self._group = look_around(self._snapshot)
        self._inbox = read_inbox(self._paths)[0]
        self._board = Board(self._snapshot, self._inbox, self._group, Words("en"), self._now)
        for row in self._board.rows:
            if row.entry and not row.agent and row.shelf == "done" and row.at is None:
                stamp(progress, row.entry, local_date(self._now))
        self._archived = self._choose(progress)
        append_journal(self._paths, _missing_journal_lines(self._archived), again=True)
        filing = Filing(self._paths)
        for row in reversed(self._archived):
            date = local_date(row.finished_at or row.at or self._now)
            filing.add(
                _written_project(row),
                date,
                _lines(progress, row),
            )
        filing.write()
        for entry in sorted(
            (row.entry for row in self._archived if row.entry), key=lambda e: e.start
        ):
            progress.remove(entry)

    def _choose(self, progress: Progress) -> list[Row]:
        entries = progress.entries
        holds_another = {entry for entry, after in pairwise(entries) if after.start < entry.end}
        free = [row for row in self._board.rows if _can_go(row) and row.entry not in holds_another]
        # A session's earlier tasks go with its current one, or one of them would pass for it.
        emptied = {
            id(row.session)
            for row in free
            if row.session and row.task is row.session["tasks"][-1] and self._is_wanted(row)
        }
        return [row for row in free if id(row.session) in emptied or self._is_wanted(row)]

    def _trim_sidecars(self) -> None:
        gone = {id(row.task) for row in self._archived}
        for session in self._snapshot.sessions:
            kept = [task for task in session["tasks"] if id(task) not in gone]
            never_used = not session["tasks"] and self._now - session["updated"] > DONE_SHELF
            if never_used or len(kept) < len(session["tasks"]):
                sidecar = Sidecar(self._paths, name_of(session))
                with sidecar.lock(COMMAND_PATIENCE):
                    if sidecar.load() != session:
                        continue  # It has come back to life.
                    if kept:
                        sidecar.save({**session, "tasks": kept})
                    else:
                        files.remove(sidecar.path)


def _can_go(row: Row) -> bool:
    if row.cards or row.item or row.shelf not in ("done", "stopped"):
        return False
    if row.session:
        return not row.session["unjournaled"]
    return bool(row.entry and (row.entry.closed or not row.entry.marker))


def _written_project(row: Row) -> str:
    if row.session and row.task:
        return project_of(row.session, row.task)
    return row.entry.project if row.entry else ""


def _lines(progress: Progress, row: Row) -> list[str]:
    if row.session and row.task:
        state = "done" if row.finished_at else "ended"
        return render_block(
            row.session, row.task, state, added_lines(progress, row.entry), dated=True
        )
    return progress.lines_of(row.entry) if row.entry else []


def _missing_journal_lines(rows: list[Row]) -> list[str]:
    """A session that was never heard to end could not journal its stepless task."""
    return [
        journal_line(row.finished_at, _written_project(row), title_of(row.task), title_of(row.task))
        for row in rows
        if row.task and row.finished_at and not row.steps and not row.task["journaled"]
    ]
