"""Any agent or script without a folder of its own: `{"session_id", "cwd", "state"}`."""

from __future__ import annotations

from agent_board.board.core.errors import BoardError
from agent_board.hooks.agents.shared.payloads import context_output as context_output
from agent_board.hooks.agents.shared.payloads import with_origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Kind, Payload

_KINDS: dict[str, Kind] = {"working": "prompt", "waiting": "turn_end", "ended": "end"}


def translate(payload: Payload, call: Call) -> Event:
    for name in ("session_id", "cwd", "state", "title", "message"):
        if not isinstance(payload.get(name, ""), str):
            raise BoardError(f"{name} must be a string")
    if payload.get("state") not in _KINDS:
        raise BoardError("state must be working, waiting or ended")
    event: Event = {
        "kind": _KINDS[payload["state"]],
        "text": payload.get("message", ""),
        "title": payload.get("title", ""),
        "relayed": True,
    }
    return with_origin(event, payload)
