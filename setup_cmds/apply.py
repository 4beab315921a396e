"""Carrying out a plan: all of it, or none."""

import glob
import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from agent_board.board.core.errors import BoardError, BusyError
from agent_board.board.system import files
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths
from agent_board.setup_cmds.editing.draft import FileChange, on_disk
from agent_board.setup_cmds.plan import Plan

_ATTEMPTS = 10
_LOCK_SECONDS = 30
_RECENT_BACKUPS = 4


class HalfDoneError(BoardError):
    """A write failed, and so did undoing those before it."""


def backup_folder(paths: Paths) -> Path:
    return Path(paths.data, "backups")


def read_only_obstacle(change: FileChange) -> Path | None:
    """The file or folder that keeps setup from making this change, if any."""
    folder = next(parent for parent in change.path.parents if parent.exists())
    # A rename could replace a read-only file, but its owner does not want it changed.
    for path in (folder,) if change.before is None else (change.path, folder):
        if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            return path
    return None


def _refuse_read_only(plan: Plan) -> None:
    for change in plan.changes:
        if path := read_only_obstacle(change):
            raise BoardError(
                f"{path} is read-only, and setup must change {change.path.name}; "
                "--dry-run shows the change, for you to make"
            )


def apply(make_plan: Callable[[], Plan], paths: Paths, *, removing: bool = False) -> Plan:
    """Plan and write. An agent may rewrite its config meanwhile; then plan again."""
    for _ in range(_ATTEMPTS):
        plan = make_plan()
        _refuse_read_only(plan)
        if not plan.changes and not _leftovers(plan):
            return plan
        for outcome in plan.outcomes if removing else ():
            outcome.notes.extend(outcome.planner.stop())
        try:
            with Lock(f"{paths.data}/setup.lock", _LOCK_SECONDS):
                for leftover in _leftovers(plan):
                    leftover.unlink()
                contested = _write_all(plan, paths)
        except OSError as error:
            path = error.filename or "a file"
            raise BoardError(f"cannot write {path}: {error.strerror}") from None
        if not contested:
            _drop_empty(plan.spare_folders)
            return plan
    raise BusyError(f"{contested} keeps changing; close the agent and try again")


def _leftovers(plan: Plan) -> list[Path]:
    """Temporary files. Under the lock, they can only be those of a setup that was killed."""
    return [
        leftover
        for path in plan.files
        for leftover in path.parent.glob(f"{glob.escape(path.name)}.*{files.TEMPORARY_SUFFIX}")
    ]


def _write_all(plan: Plan, paths: Paths) -> Path | None:
    """Returns the file that someone else changed first, if any, having undone the rest."""
    new_folders = {
        each for change in plan.changes for each in change.path.parents if not each.exists()
    }
    done: list[FileChange] = []
    try:
        for change in plan.changes:
            if change.needs_backup and change.before:
                _back_up(change.path, change.before, paths)
            if change is plan.changes[-1]:
                # A removal ends with the record, and nothing else remembers these folders.
                _drop_empty(plan.spare_folders)
            if not _swap(change.path, change.before, change.after, change.mode):
                return change.path
            done.append(change)
        return None
    finally:
        if len(done) < len(plan.changes):
            _undo(done)
            _drop_empty(sorted(new_folders, reverse=True))


def _undo(done: list[FileChange]) -> None:
    for change in reversed(done):
        try:
            _swap(change.path, change.after, change.before, change.mode)
        except OSError as error:
            raise HalfDoneError(
                f"stopped halfway: cannot put {change.path} back ({error.strerror}); "
                "mend that and run the same command again"
            ) from None


def _swap(path: Path, old: bytes | None, new: bytes | None, mode: int | None) -> bool:
    def is_unchanged() -> bool:
        return on_disk(path) == old

    if new is not None:
        return files.replace(str(path), new, mode=mode, durable=True, only_if=is_unchanged)
    if unchanged := is_unchanged():
        files.remove(str(path))
    return unchanged


def _back_up(path: Path, content: bytes, paths: Paths) -> None:
    """Keep the first copy ever made of each file, and the latest few."""
    folder = backup_folder(paths) / hashlib.sha256(bytes(path)).hexdigest()[:8]
    copies = sorted(folder.glob("*.bak"))
    if copies and copies[-1].read_bytes() == content:
        return
    number = int(copies[-1].name.partition("-")[0]) + 1 if copies else 1
    name = f"{number:04}-{time.strftime('%Y%m%d')}-{path.name}.bak"
    files.replace(str(folder / name), content, durable=True)
    for old in copies[1 : 1 - _RECENT_BACKUPS]:
        old.unlink()


def _drop_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
