"""Bringing the progress file and the journal up to date with a session's sidecar.

A flag file marks a session from before its sidecar changes until both are written, so whoever
writes next finishes the job of a writer that was killed or found the board busy.
"""

from __future__ import annotations

import os
import time

from agent_board.board.core.errors import BoardError, BusyError, reason_of
from agent_board.board.markdown.blocks import render_session
from agent_board.board.store.journal import append_journal
from agent_board.board.store.progress_file import (
    COMMAND_TIMEOUT,
    BeingSavedError,
    board_lock,
    edit_progress,
)
from agent_board.board.store.sidecars import Sidecar
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths


# It is spent under the session's lock, so the session's next hook may have to wait this long.
_TIMEOUT = 0.5


def save_and_publish(paths: Paths, sidecar: Sidecar, session: Session) -> bool:
    """Hold the session's lock. False when the rendering is left over; the sidecar is saved."""
    flag = _flag(paths, sidecar.name)
    again = os.path.exists(flag)
    os.close(files.open_private(flag, os.O_WRONLY))
    sidecar.save(session)
    try:
        _publish(paths, sidecar, session, _TIMEOUT, again=again)
    except BusyError:
        return False
    except (BoardError, OSError) as error:
        from agent_board.board.store.hook_log import record_failure

        record_failure(paths, f"{session['agent']}: {reason_of(error)}", time.time())
        return False
    return True


def publish_leftovers(paths: Paths) -> None:
    for name in files.list_folder(paths.unpublished, ""):
        try:
            _publish_leftover(paths, name, 0)
        except (BoardError, OSError):
            continue  # Busy or damaged: its own next event, or a notice, deals with it.


def insist_on_publishing(paths: Paths, name: str) -> None:
    """For a command, which can wait longer than a hook and say what went wrong."""
    deadline = time.monotonic() + COMMAND_TIMEOUT
    while os.path.exists(_flag(paths, name)) and time.monotonic() < deadline:
        try:
            _publish_leftover(paths, name, _TIMEOUT)
        except BeingSavedError:
            return  # The next writer does it, once the editor has finished.
        except BusyError:
            time.sleep(_TIMEOUT / 10)  # Lets the session's hooks have its lock.


def _publish_leftover(paths: Paths, name: str, timeout: float) -> None:
    sidecar = Sidecar(paths, name)
    with sidecar.lock(timeout):
        if session := sidecar.load():
            _publish(paths, sidecar, session, timeout, again=True)
        files.remove(_flag(paths, name))


def _publish(
    paths: Paths, sidecar: Sidecar, session: Session, timeout: float, *, again: bool
) -> None:
    with board_lock(paths, timeout):
        if session["unjournaled"]:
            append_journal(paths, session["unjournaled"], again=again)
            session["unjournaled"] = []
            sidecar.save(session)
        edit_progress(paths, lambda progress: render_session(progress, session), timeout, sidecar)
    files.remove(_flag(paths, sidecar.name))


def _flag(paths: Paths, name: str) -> str:
    return f"{paths.unpublished}/{name}"
