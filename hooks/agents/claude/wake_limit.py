"""After eight wakes in a row with no tool call, Claude Code holds the next until the person types.

No hook reports that, nor that the model has read the message afterwards (2.1.358).
"""

from __future__ import annotations

from agent_board.board.core.times import parse_time
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.board.system.paths import Paths

_SIGN = "(started no turn: hook wake limit reached)"


def held_message(session: Session) -> str:
    """Little more is written while it is held, so it is near the end."""
    for row in rows_with(session["transcript"], _SIGN.encode(), within=MIB // 16):
        if row.get("type") == "queue-operation":
            is_new = (parse_time(str(row.get("timestamp"))) or 0) > session["promptAt"]
            return str(row.get("content")) if is_new and row.get("operation") == "enqueue" else ""
    return ""


def acknowledge_released(paths: Paths, session_name: str, transcript: str) -> None:
    from agent_board.board.store.receipts import acknowledge, pending_messages

    if any(each["session"] == session_name for each in pending_messages(paths).values()):
        for row in rows_with(transcript, _SIGN.encode(), within=16 * MIB):
            if row.get("attachment", {}).get("type") == "queued_command":
                acknowledge(paths, session_name, str(row["attachment"].get("prompt", "")))
