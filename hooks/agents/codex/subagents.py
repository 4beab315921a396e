"""Codex's subagents. One that hits an API error fires no SubagentStop."""

from __future__ import annotations

from agent_board.hooks.agents.codex.rollout import rollout_of
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session

_ENDS = ("task_complete", "turn_aborted")
_TURN_SIGNS = (b'"task_started"', b'"task_complete"', b'"turn_aborted"')


def ended_subagents(session: Session) -> list[str]:
    """Those that the session counts as running, though their own rollouts have ended."""
    return [each for each in session["subagents"] if _has_ended(rollout_of(session, each))]


def _has_ended(rollout: str) -> bool:
    for row in rows_with(rollout, *_TURN_SIGNS):
        if row.get("type") == "event_msg":
            return row["payload"]["type"] in _ENDS
    return False
