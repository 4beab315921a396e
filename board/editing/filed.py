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
from agent_board.board.store.archive import Filing, copies_of, filed_under
from agent_board.board.store.progress_file import (
    COMMAND_TIMEOUT,
    board_lock,
    must_be_writable,
)
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.store.task_changes import finish, read_changes, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Sequel, TaskChange
    from agent_board.board.editing.choosing import Chooser
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.model.rows import Row
    from agent_board.board.reader import Observer
    from agent_board.board.store.progress_file import Preparation
    from agent_board.board.system.paths import Paths

# By these a block is its sidecar's, whose next task with that number would be written over it.
_OWNERSHIP = ("task=", "title=", "own=", "marks=", "sum=", "restored=")


def archive(
    paths: Paths,
    row_key: str,
    now: float,
    observe: Observer | None = None,
    undoing: TaskChange | None = None,
) -> TaskChange:
    """Archive one finished, stopped or idle task now."""
    change = changes.new_change("archive")

    def on_filed(row: Row, key: str, above: str) -> Sequel:
        change["title"], change["filed"], change["above"] = row.title, key, above
        # A session's task has left only once its sidecar has changed too.
        return {} if row.session and not undoing else _recording(change, undoing)

    session = archive_row(paths, row_key, now, observe, on_filed)
    if session and not undoing:
        change["session"], change["left"] = session, Sidecar(paths, name_of(session)).load()
        with board_lock(paths):
            remember(paths, change)
    return change


def remove(
    paths: Paths, choose: Chooser, now: float, undoing: TaskChange | None = None
) -> TaskChange:
    """Take a whole hand-kept task off the board and out of History. Its lines are kept."""
    change, filings = changes.new_change("remove"), list[Filing]()

    def apply(progress: Progress, sequel: Sequel) -> Preparation:
        entry = any_task(progress, choose)[0]
        changes.must_be_movable(entry)
        filings[:] = [filing := Filing(paths, progress, "removed")]
        change["filed"] = filing.add_task(entry.project, local_date(now), progress.lines_of(entry))
        change["title"], change["above"] = entry.title, progress.title_after(entry)
        change["before"] = changes.version_of(progress, entry)
        change["journal"] = changes.follow_in_journal(paths, entry, None, now)
        progress.remove(entry)
        sequel.update(_recording(change, undoing))
        sequel["journal"] = change["journal"]
        sequel["filed"] = change["filed"], filing.copies_before(change["filed"]) + 1
        return filing.write

    with board_lock(paths):
        sequel = changes.edit_task(paths, apply)
        filings[0].finish()
        changes.note_names(paths, change["before"])
        finish(paths, sequel)
    return change


def restore(paths: Paths, key: str, now: float, undoing: TaskChange | None = None) -> TaskChange:
    """Bring back the archived or removed task with that key.

    If the change by which it left is known, it gets its place, its journal lines and its session.
    """
    changes.settle_last(paths)
    known = [undoing] if undoing else reversed(read_changes(paths))
    leaving = next((each for each in known if each.get("filed") == key), None)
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
            change["title"], change["origin"] = entry.title, month.kind
            change["row"] = entry.key if session else ""

            def add(progress: Progress, sequel: Sequel) -> None:
                project = progress.spelling_of(entry.project)
                title = entry.title if entry.marker else task_in(lines).title
                change["after"] = {"project": project, "title": title, "lines": lines}
                progress.add(project, lines, above)
                sequel.update(_recording(change, undoing))
                sequel["restored"] = key, copies_of(paths, key)
                if leaving:
                    sequel["journal"] = [(new, old) for old, new in leaving["journal"]]

            finish(paths, changes.edit_task(paths, add))
        if sidecar and session:
            save_and_publish(paths, sidecar, session)
    return change


def _recording(change: TaskChange, undoing: TaskChange | None) -> Sequel:
    return {"forget": undoing["id"]} if undoing else {"remember": change}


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
