"""Automatic tidying: once a day, by whoever has just written the progress file."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError, BusyError
from agent_board.board.core.times import local_date
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.system.paths import Paths


def tidy_if_due(paths: Paths, now: float) -> None:
    last_day, today = f"{paths.sessions}/tidied", local_date(now).encode()
    if files.read_bytes(last_day) == today:
        return
    from agent_board.board.editing.tidy import tidy

    # Noted first, so that a tidy too long for a hook's time limit is not repeated by every hook.
    try:
        files.replace(last_day, today)
        tidy(paths, now, timeout=0.5)
    except BusyError:
        files.remove(last_day)
    except (BoardError, OSError):
        pass  # The caller's own write stands, and must not look failed. `--tidy` names the cause.
