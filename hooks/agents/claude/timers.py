"""Telling a timer's prompt from the person's. Its hook payload looks just the same."""

from __future__ import annotations

import time

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import session_name
from agent_board.board.store.sidecars import Sidecar
from agent_board.hooks.agents.claude.evidence import status_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event

_COMPARED = 400  # A Stop's list of timers cuts a long prompt short.
_JUST_NOW = 5


def mark_of(prompt: str) -> str:
    return digest(prompt.strip()[:_COMPARED])


def is_from_timer(call: Call, event: Event) -> bool:
    """The transcript says so too, but only after this hook has run."""
    try:
        session = Sidecar(call.paths, session_name(call.agent, event["session"])).load()
    except BoardError:
        session = None  # The recorder deals with a damaged one.
    if session and mark_of(event["text"]) in session.get("timers", ()):
        return True
    # No Stop has listed a timer from an interrupted turn, or one kept from an earlier session.
    status = status_file(event["transcript"], event.get("pid", 0), event["session"])
    since = max(status.get("promptedAt", 0), (time.time() - _JUST_NOW) * 1000)
    return any(run.get("ranAt", 0) > since for run in status.get("cronRuns", ()))
