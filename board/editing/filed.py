"""Taking a task off the board for the archive or the removed tasks, and bringing it back."""

from __future__ import annotations

from contextlib import nullcontext

from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import local_date
from agent_board.board.editing import changes
from agent_board.board.editing.hand_kept import any_task
from agent_board.board.editing.publishing import save_and_publish
from agent_board.board.editing.tidy import archive_row
from agent_board.board.markdown.steps import is_complete
from agent_board.board.markdown.syntax import marker_words, stamp_of, with_suffix, without_stamps
from agent_board.board.markdown.task_fields import task_in
from agent_board.board.markdown.ticks import stamped
from agent_board.board.model.board import first_recent_day
from agent_board.board.store.archive import Filing, filed_under, take_out
from agent_board.board.store.journal import swap_lines
from agent_board.board.store.progress_file import (
    COMMAND_TIMEOUT,
    board_lock,
    edit_progress,
    must_be_writable,
)
from agent_board.board.store.sidecars import Sidecar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import TaskChange
    from agent_board.board.editing.choosing import Chooser
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.reader import Observer
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths

# By these a block is its sidecar's, whose next task with that number would be written over it.
_OWNERSHIP = ("task=", "title=", "own=", "marks=", "sum=", "restored=")


def archive(paths: Paths, row_key: str, now: float, observe: Observer | None = None) -> TaskChange:
    """Archive one finished, stopped or idle task now."""
    row, key, above, session = archive_row(paths, row_key, now, observe)
    change = changes.new_change("archive", row.title)
    change["filed"], change["above"] = key, above
    if session:
        change["session"], change["left"] = session, Sidecar(paths, name_of(session)).load()
    with board_lock(paths):
        changes.remember(paths, change)
    return change


def remove(paths: Paths, choose: Chooser, now: float, *, undoable: bool = True) -> TaskChange:
    """Take a whole hand-kept task off the board and out of History. Its lines are kept."""
    change, filings = changes.new_change("remove"), list[Filing]()

    def apply(progress: Progress) -> Preparation:
        entry = any_task(progress, choose)[0]
        changes.must_be_movable(entry)
        filings[:] = [filing := Filing(paths, progress, "removed")]
        change["filed"] = filing.add_task(entry.project, local_date(now), progress.lines_of(entry))
        change["title"], change["above"] = entry.title, progress.title_after(entry)
        change["before"] = changes.version_of(progress, entry)
        change["journal"] = changes.follow_in_journal(paths, entry, None, now)
        progress.remove(entry)
        return filing.write

    with board_lock(paths):
        edit_progress(paths, apply)
        filings[0].finish()
        changes.note_names(paths, change["before"])
        swap_lines(paths, change["journal"])
        if undoable:
            changes.remember(paths, change)
    return change


def restore(paths: Paths, key: str, now: float) -> TaskChange:
    """Bring back the archived or removed task with that key."""
    leaving = [each for each in changes.read_changes(paths) if each.get("filed") == key]
    change = bring_back(paths, key, leaving[-1] if leaving else None, now)
    with board_lock(paths):
        changes.remember(paths, change)
    return change


def bring_back(paths: Paths, key: str, leaving: TaskChange | None, now: float) -> TaskChange:
    """With the change by which it left, it gets its place, its journal lines and its session.

    The progress file is written first, so a kill can leave the task in both, but not lose it.
    """
    session = leaving.get("session") if leaving else None
    sidecar = Sidecar(paths, name_of(session)) if session else None
    change = changes.new_change("restore")
    with sidecar.lock(COMMAND_TIMEOUT) if sidecar else nullcontext():
        if not (sidecar and leaving and sidecar.load() == leaving.get("left")):
            session = None  # It has moved on.
        with board_lock(paths):
            month, entry = filed_under(paths, key)
            must_be_writable(month.path)
            lines = month.archive.lines_of(entry)
            if not session:
                filed_on = local_date(month.filed_on.get(entry, now))
                lines = _for_the_board(
                    entry, lines, filed_on if month.kind == "archive" else "", now
                )
            above = leaving.get("above", "") if leaving else ""

            def add(progress: Progress) -> None:
                project = progress.spelling_of(entry.project)
                title = entry.title if entry.marker else task_in(lines).title
                change["after"] = {"project": project, "title": title, "lines": lines}
                progress.add(project, lines, above)

            edit_progress(paths, add)
            take_out(paths, key)
            if leaving:
                swap_lines(paths, [(new, old) for old, new in leaving["journal"]])
        if sidecar and session:
            save_and_publish(paths, sidecar, session)
    change["title"], change["origin"] = entry.title, month.kind
    change["row"] = entry.key if session else ""
    return change


def _for_the_board(entry: Entry, lines: list[str], archived_on: str, now: float) -> list[str]:
    """An old task says when it was restored, or the next tidy would take it before it was seen."""
    today = local_date(now)
    if entry.marker:
        words = [word for word in marker_words(lines[0]) if not word.startswith(_OWNERSHIP)]
        return [f"<!-- {' '.join(words)} restored={today} -->", *lines[1:]]
    lines = changes.with_heading(entry.title, lines).copy()
    if is_complete(steps := task_in(lines).steps):
        last, day = steps[-1]["line"] - 1, steps[-1].get("date", archived_on)
        if day and "date" not in steps[-1]:
            lines[last] = stamped(lines[last], day)
        if day and day < first_recent_day(now):
            lines[0] = with_suffix(
                without_stamps(lines[0], "restored"), stamp_of("restored", today)
            )
    return lines
