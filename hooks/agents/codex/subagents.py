"""Codex's subagents. One that hits an API error fires no SubagentStop."""

from __future__ import annotations

import os

from agent_board.board.system.files import list_folder
from agent_board.hooks.agents.codex.rollout import codex_home
from agent_board.hooks.agents.shared.transcripts import rows_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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


def rollout_of(session: Session, thread: str) -> str:
    sessions = f"{codex_home(session['transcript'])}/sessions"
    for day in _newest_first(sessions, depth=3):
        if day < os.path.dirname(session["transcript"]):
            break  # A subagent is no older than its parent.
        for name in list_folder(day, f"-{thread}.jsonl"):
            return f"{day}/{name}"
    return ""


def _newest_first(folder: str, depth: int) -> Iterator[str]:
    for name in sorted(filter(str.isdigit, list_folder(folder, "")), reverse=True):
        path = f"{folder}/{name}"
        yield from _newest_first(path, depth - 1) if depth > 1 else [path]
