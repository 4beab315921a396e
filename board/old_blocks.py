"""Blocks that version 0.1 wrote. Their markers say too little, so the sidecar supplies the rest."""

from __future__ import annotations

from agent_board.board.blocks import body_of
from agent_board.board.entries import exact_prints
from agent_board.board.errors import BoardError
from agent_board.board.own_lines import description
from agent_board.board.sessions import Sidecar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.paths import Paths


def completed(paths: Paths, marker: dict[str, str], writing: Sidecar | None) -> dict[str, str]:
    """The sidecar that we are `writing` has changed on disk, but remembers how it stood."""
    name = marker["session"]
    try:
        if writing and writing.name == name:
            session = writing.stored()
        else:
            session = Sidecar(paths, name).load() if name.isprintable() else None
    except (BoardError, OSError):
        return marker
    for task in session["tasks"] if session else ():
        if str(task["number"]) == marker["task"]:
            title, own = body_of(task)
            known = description(title, own)
            in_step = marker.get("own", "") == exact_prints(own)
            return marker | (known if in_step else {"title": known["title"]})
    return marker
