"""The all-open-Epics batch: one snapshot, and exactly one row for each Epic in it."""

from pydantic import BaseModel

from agent_board.lifecycle.rules.boundary import without_acceptance_heading
from agent_board.lifecycle.rules.issues import Tracker
from agent_board.lifecycle.rules.positions import Position, RunState

BATCH_PREFIX = "batch:"


class LedgerRow(BaseModel):
    epic: str
    state: RunState
    phase: str
    progress: str
    item: str  # where it stopped: the Epic, or one of its Stories
    message: str
    next_action: str


class Ledger(BaseModel):
    epics: list[str]
    rows: list[LedgerRow] = []

    @property
    def current(self) -> str | None:
        return self.epics[len(self.rows)] if len(self.rows) < len(self.epics) else None

    def record(self, tracker: Tracker, position: Position) -> None:
        """End the current Epic's visit."""
        epic_id = self.epics[len(self.rows)]
        epic = tracker.issues.get(epic_id)
        stories = [each for each in tracker.children(epic) if not each.dropped] if epic else []
        self.rows.append(
            LedgerRow(
                epic=epic_id,
                state=position.state,
                phase=epic.phase if epic else "",
                progress=f"{sum(story.closed for story in stories)}/{len(stories)} Stories closed",
                item=position.item or epic_id,
                message=without_acceptance_heading(position.message),
                next_action=position.next_action,
            )
        )


def take_snapshot(tracker: Tracker) -> Ledger:
    return Ledger(epics=[epic.id for epic in tracker.open_members("epic")])
