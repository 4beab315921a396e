"""Taking back a change to a task. Whatever has been written since stays, or the undo is refused."""

from __future__ import annotations

from difflib import SequenceMatcher

from agent_board.board.core.errors import BoardError
from agent_board.board.core.spelling import folded
from agent_board.board.editing import changes
from agent_board.board.editing.choosing import by_key
from agent_board.board.editing.filed import archive, remove, restore
from agent_board.board.model.entry_rows import entry_keys
from agent_board.board.store.archive import NotFiledError
from agent_board.board.store.progress_file import board_lock, read_progress
from agent_board.board.store.task_changes import finish, forget, read_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Sequel, TaskChange, TaskVersion
    from agent_board.board.markdown.entries import Entry
    from agent_board.board.markdown.progress import Progress
    from agent_board.board.reader import Observer
    from agent_board.board.system.paths import Paths


class _OvertakenError(BoardError):
    def __init__(self) -> None:
        super().__init__("that task has changed since, so nothing was undone")


def undo(paths: Paths, change_id: str, now: float, observe: Observer | None = None) -> TaskChange:
    """Undo that change, or without an id the latest. One that cannot be is not offered again."""
    changes.settle_last(paths)
    found = [each for each in read_changes(paths) if change_id in ("", each["id"])]
    if not found:
        raise BoardError("there is nothing to undo")
    change = found[-1]
    try:
        if "filed" in change:
            restore(paths, change["filed"], now, change)
        elif "origin" in change:
            _file_again(paths, change, now, observe)
        else:
            _revert(paths, change)
    except (_OvertakenError, NotFiledError):
        with board_lock(paths):
            forget(paths, change["id"])
        raise _OvertakenError from None
    return change


def _revert(paths: Paths, change: TaskChange) -> None:
    before, after = change["before"], change["after"]

    def apply(progress: Progress, sequel: Sequel) -> None:
        entry = _find(progress, after)
        now = changes.version_of(progress, entry)["lines"]
        lines = _without_change(now, before["lines"], after["lines"])
        project = entry.project if before["project"] == after["project"] else before["project"]
        changes.put(progress, entry, {**before, "project": project, "lines": lines})
        sequel["journal"] = [(new, old) for old, new in change["journal"]]
        sequel["forget"] = change["id"]

    with board_lock(paths):
        if all(each["id"] != change["id"] for each in read_changes(paths)):
            raise _OvertakenError  # Another view was quicker.
        finish(paths, changes.edit_task(paths, apply))


def _file_again(paths: Paths, change: TaskChange, now: float, observe: Observer | None) -> None:
    if not (key := change.get("row")):
        progress = read_progress(paths)
        entry = _find(progress, change["after"])
        if changes.version_of(progress, entry)["lines"] != change["after"]["lines"]:
            raise _OvertakenError
        known = [each for each in progress.entries if each is entry or not each.key]
        key = entry_keys(known)[known.index(entry)]
    if change["origin"] == "removed":
        remove(paths, by_key(key), now, change)
    else:
        archive(paths, key, now, observe, change)


def _find(progress: Progress, version: TaskVersion) -> Entry:
    """The task with those lines, else the only one with that name."""
    project = folded(version["project"])
    tasks = [each for each in progress.entries if not each.key and folded(each.project) == project]
    named = [each for each in tasks if each.title == version["title"]]
    same = [e for e in named if changes.version_of(progress, e)["lines"] == version["lines"]]
    if not same and len(named) != 1:
        raise _OvertakenError
    return (same or named)[-1]


def _without_change(now: list[str], before: list[str], after: list[str]) -> list[str]:
    """`now`, less the change from `before` to `after`. Each line that it wrote must be intact."""
    places = {
        start + n: place + n
        for start, place, size in SequenceMatcher(None, after, now, False).get_matching_blocks()
        for n in range(size)
    }
    lines = [[line] for line in now] + [[]]
    for kind, start, end, first, last in SequenceMatcher(None, after, before, False).get_opcodes():
        if kind == "equal":
            continue
        if not all(index in places for index in range(start, end)):
            raise _OvertakenError
        old = before[first:last]
        for index in range(start, end):
            count = len(old) if index == end - 1 else 1
            lines[places[index]][-1:], old = old[:count], old[count:]
        if old:
            above = max((place for index, place in places.items() if index < start), default=-1)
            lines[above + 1][:0] = old
    return [line for group in lines for line in group]
