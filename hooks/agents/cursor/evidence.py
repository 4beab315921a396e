"""Nothing that Cursor documents says that one of its dialogs is open."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.hooks.recording.event import Sighting


def observe(session: Session) -> Sighting:
    return {"doubt": "dialog"}
