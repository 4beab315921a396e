"""The person's changes to tasks: those that can be undone, and the one that is under way."""

from __future__ import annotations

from contextlib import suppress
from zlib import crc32

from agent_board.board.core.errors import BoardError
from agent_board.board.store import records
from agent_board.board.store.archive import take_out
from agent_board.board.store.journal import swap_lines
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Sequel, TaskChange
    from agent_board.board.system.paths import Paths

_REMEMBERED = 50


def read_changes(paths: Paths) -> list[TaskChange]:
    """The latest last. A damaged record leaves nothing to undo."""
    record = records.read_intact("changes", paths.changes)
    return record["changes"] if record else []


def remember(paths: Paths, change: TaskChange) -> None:
    """Hold the board's lock, as for all that follows."""
    _store(paths, [*_without(paths, change["id"]), change][-_REMEMBERED:])


def forget(paths: Paths, change_id: str) -> None:
    _store(paths, _without(paths, change_id))


def begin(paths: Paths, sequel: Sequel, old: bytes, new: bytes) -> None:
    """Just before the progress file is replaced."""
    texts = {"old": _checksum(old), "new": _checksum(new)}
    records.write_record("sequel", paths.sequel, {**texts, **sequel})


def finish(paths: Paths, sequel: Sequel, *, again: bool = False) -> None:
    """With `again`, an earlier attempt may have done any part."""
    if "restored" in sequel:
        take_out(paths, *sequel["restored"])
    swap_lines(paths, sequel.get("journal", []), again=again)
    if "remember" in sequel:
        remember(paths, sequel["remember"])
    if "forget" in sequel:
        forget(paths, sequel["forget"])
    files.remove(paths.sequel)


def settle(paths: Paths, data: bytes) -> None:
    """Finish or take back a change that was cut short, by whether it reached this progress file.

    If an editor has saved the file since, that cannot be told, and no copy of the task is deleted.
    """
    with suppress(BoardError, LookupError, TypeError, ValueError, AttributeError):
        record = records.read_record("sequel", paths.sequel) or {}
        if record["new"] == _checksum(data):
            finish(paths, record, again=True)  # type: ignore[arg-type]
        elif record["old"] == _checksum(data) and "filed" in record:
            take_out(paths, *record["filed"])
    files.remove(paths.sequel)


def _without(paths: Paths, change_id: str) -> list[TaskChange]:
    return [change for change in read_changes(paths) if change["id"] != change_id]


def _store(paths: Paths, changes: list[TaskChange]) -> None:
    records.write_record("changes", paths.changes, {"changes": changes})


def _checksum(data: bytes) -> str:
    return f"{crc32(data):08x}"
