"""Where an item stands, found without changing anything."""

from pydantic import Field

from agent_board.board.markdown.steps import step_line
from agent_board.board.store.items import find_item
from agent_board.lifecycle.reports import Prose, Report, outline, steps_of
from agent_board.lifecycle.rules.changes import Change
from agent_board.lifecycle.rules.closing import as_closed
from agent_board.lifecycle.rules.course import failure_of, ways_on
from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.positions import Position, RefusalError, at
from agent_board.lifecycle.rules.selection import Deliver
from agent_board.lifecycle.workspace import LockedWorkspace


class Status(Report):
    steps: list[tuple[str, Prose]] = Field(default=[])
    failure: Prose = ""  # why the last attempt failed, until another one succeeds
    holder: Prose = ""  # who has its Task, and where
    acceptance: str = ""  # only on request

    def as_text(self) -> str:
        steps = (step_line({"status": status, "text": text}) for status, text in self.steps)
        earlier = [f"Last failure: {self.failure}"] * (self.failure not in ("", self.message))
        lines = [self.headline(), *earlier, self.holder, *steps, f"Next: {self.next_action}"]
        text = "\n".join(filter(None, lines))
        return (
            f"{text}\n\n### Acceptance criteria\n\n{self.acceptance}" if self.acceptance else text
        )


def status_of(workspace: LockedWorkspace, item: Issue, acceptance: bool) -> Status:
    tracker, position = workspace.tracker, _position_of(workspace, item)
    status = Status(
        **outline(tracker, position),
        steps=[(step["status"], step["text"]) for step in steps_of(tracker, item)],
        failure="" if item.closed else failure_of(tracker, item),
        acceptance=item.acceptance_criteria if acceptance else "",
    )
    task = tracker.task_in_hand(item)
    if task and (holder := workspace.memory.holders.get(task.id)):
        status.holder = holder.holds(task)
    return status


def _position_of(workspace: LockedWorkspace, item: Issue) -> Position:
    go_on = f"Continue {item.id}."
    if item.closed:
        return as_closed(workspace.tracker, item)
    if item.id in workspace.memory.pending:
        return at(item, "work", "A transition was interrupted, and will be completed.", go_on)
    try:
        upcoming = workspace.look(item.id)
    except RefusalError as refusal:
        return refusal.position
    if isinstance(upcoming, Change):
        message = "The person has sent it back." if upcoming.returns else "It can move on."
        return at(item, "work", message, go_on)
    if isinstance(upcoming, Deliver):
        return at(item, "work", f"It is delivering Story {upcoming.story}.", go_on)
    if upcoming.state != "work":
        return upcoming
    # Beads keeps a failure through the next attempt; the posting says whether that has begun.
    posted = find_item(workspace.paths, workspace.key(item.id))
    if item.note("failure") and (not posted or posted["state"] == "failed"):
        return at(item, "failed", item.note("failure"), ways_on(item))
    return at(item, "work", upcoming.message, go_on)
