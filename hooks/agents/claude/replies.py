"""Replies to Claude Code, through the hooks in `waiting`."""

from agent_board.board.core.shapes import Delivery, Receipt, Session
from agent_board.board.core.times import parse_time
from agent_board.board.replies.routes import HAND_OVER_SECONDS, WaiterRoute
from agent_board.hooks.agents.shared import registry
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with
from agent_board.hooks.recording.event import Payload

_DECISION = "hook_permission_decision"
_ROWS = (_DECISION.encode(), b'"type":"assistant"', b'"toolDenialKind"', b"[Request interrupted")
_ROUNDING = 0.001


class ClaudeRoute(WaiterRoute):
    def answer_state(self, session: Session, receipt: Receipt) -> Delivery | None:
        """Claude Code drops a late decision in silence, and logs a used one as its tool ends.

        After Esc it logs none, but says whether the tool had begun (2.1.358).
        """
        rows = _rows_since(session, receipt["at"])
        for after, row in rows:
            if row.get("attachment", {}).get("type") == _DECISION and after < HAND_OVER_SECONDS:
                return "delivered"
        for _, row in rows:
            if row.get("toolCallEnded") == "stopped_during_run":
                if receipt["source"] != "permission":
                    return "unknown"
                return "delivered" if receipt["choices"] == [0] else "not-delivered"
            if row.get("toolDenialByPerson") or row.get("type") == "assistant":
                return "not-delivered"
            if row.get("type") == "user" and "toolDenialKind" not in row:
                return "unknown"
        return None

    def waiter_will_come(self, session: Session) -> bool:
        in_turn = session["attended"] and session["turn"] == "running"
        return in_turn and registry.observe(session).get("status") in ("busy", "waiting")


def _rows_since(session: Session, at: float) -> list[tuple[float, Payload]]:
    """Each with its seconds since then, oldest first; none if that is too far back to find."""
    rows: list[tuple[float, Payload]] = []
    for row in rows_with(session["transcript"], *_ROWS, within=16 * MIB):
        after = (parse_time(row.get("timestamp", "")) or at) - at
        if after >= -_ROUNDING:
            rows.append((after, row))
        elif row.get("type") == "assistant":
            return rows[::-1]
    return []


ROUTE = ClaudeRoute
