"""Replies to Claude Code, through the hooks in `waiting`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_board.board.core.sessions import DIALOGS
from agent_board.board.core.times import parse_time
from agent_board.board.replies.routes import HAND_OVER_SECONDS, StaleError, Stopping, WaiterRoute
from agent_board.board.store.mailboxes import Mailbox
from agent_board.hooks.agents.claude.evidence import observe
from agent_board.hooks.agents.claude.wake_limit import held_message
from agent_board.hooks.agents.shared.catching_up import caught_up
from agent_board.hooks.agents.shared.transcripts import MIB, rows_with
from agent_board.hooks.recording.recorder import record

if TYPE_CHECKING:
    from agent_board.board.core.delivery import Delivery
    from agent_board.board.core.shapes import Receipt, Session
    from agent_board.hooks.recording.event import Event, Payload

_DECISION = "hook_permission_decision"
_ROWS = (_DECISION.encode(), b'"type":"assistant"', b'"toolDenialKind"', b"[Request interrupted")
_ROUNDING = 0.001


class ClaudeRoute(WaiterRoute):
    calls_back = True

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

    def can_tell(self, session: Session) -> bool:
        return super().can_tell(session) and not held_message(session)

    def obstacle(self, session: Session) -> str:
        return "why.wakeLimit" if held_message(session) else super().obstacle(session)

    def why_held(self, session: Session, label: str) -> str:
        return "held.wakeLimit" if label in held_message(session) else ""

    def stopping(self, session: Session) -> Stopping:
        dialogs = (r for r in session["requests"] if r["kind"] in DIALOGS and not r["owner"])
        return "at-once" if any(self.can_answer(session, r) for r in dialogs) else "between-tools"

    def stop(self, session: Session) -> bool:
        """Only a hook can end a turn: the next after a tool call, or one that waits at a dialog."""
        event: Event = {"kind": "stop_asked", "session": session["id"], "at": session["turnAt"]}
        session = record(self.paths, session["agent"], event, catch_up=caught_up)
        if "stopAsked" not in session:
            raise StaleError
        return any(
            Mailbox(self.paths, request["id"]).hand_over({"stop": True}, HAND_OVER_SECONDS)
            for request in session["requests"]
            if self.can_answer(session, request)
        )

    def waiter_will_come(self, session: Session) -> bool:
        in_turn = session["attended"] and session["turn"] == "running"
        return super().waiter_will_come(session) or (
            in_turn
            and "adopted" not in session
            and observe(session).get("status") in ("busy", "waiting")
        )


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
