"""Where an item has come to rest, and why."""

from dataclasses import dataclass
from typing import Literal

from agent_board.board.core.errors import BoardError
from agent_board.lifecycle.rules.boundary import without_acceptance_heading
from agent_board.lifecycle.rules.issues import Issue

RunState = Literal["work", "gate", "input", "blocked", "failed", "closed"]


@dataclass(frozen=True)
class Position:
    state: RunState
    message: str
    next_action: str
    item: str = ""
    phase: str = ""
    step: str = ""  # names the prompt and the result, for work or a gate
    task: str = ""  # the claimed Task, in Apply
    held: bool = False  # that Task is another session's, and the stop is only this caller's


def at(
    item: Issue, state: RunState, message: str, next_action: str, *, step: str = "", task: str = ""
) -> Position:
    return Position(state, message, next_action, item.id, item.phase, step, task)


class RefusalError(BoardError):
    """A rule was not met, and nothing was changed."""

    def __init__(self, reason: str, next_action: str, item: Issue | None = None) -> None:
        item_id, phase = (item.id, item.phase) if item else ("", "")
        self.position = Position("failed", reason, next_action, item_id, phase)
        place = f"{item.name}, phase {phase or 'unknown'}: " if item else ""
        super().__init__(without_acceptance_heading(f"{place}{reason} Next: {next_action}"))
