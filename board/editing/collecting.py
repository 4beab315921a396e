"""Moving onto the board the sidecars that sandboxed hooks had to leave in the cache folder."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.board.editing.publishing import save_and_publish
from agent_board.board.store.sidecars import Sidecar, left_sidecars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.system.paths import Paths


def collect_left_sidecars(paths: Paths) -> None:
    for file_name in left_sidecars(paths):
        sidecar = Sidecar(paths, file_name.removesuffix(".json"))
        try:
            with sidecar.lock(0):
                session = None if sidecar.is_left else sidecar.load()
                if session and session["tasks"]:
                    save_and_publish(paths, sidecar, session)
                elif session and session["endedAt"]:
                    sidecar.remove()
        except (BoardError, OSError):
            continue  # Busy or damaged: the next writer, or a notice, deals with it.
