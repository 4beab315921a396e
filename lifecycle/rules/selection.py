"""Choosing the one child to work on: a Task in Apply, a Story in Delivery."""

from collections.abc import Callable
from dataclasses import dataclass

from agent_board.lifecycle.rules.changes import Change, Edit
from agent_board.lifecycle.rules.closing import mark_review_due
from agent_board.lifecycle.rules.course import MAX_ROUNDS, failure_of
from agent_board.lifecycle.rules.issues import DUE, Issue, Tracker, queue_order
from agent_board.lifecycle.rules.phases import IMPLEMENTER, OWNERS, REVIEW, REVIEWER
from agent_board.lifecycle.rules.positions import Position, RefusalError, at
from agent_board.lifecycle.rules.validation import validate


@dataclass(frozen=True)
class Deliver:
    story: str


def next_task(
    tracker: Tracker, story: Issue, ready: Callable[[], frozenset[str]]
) -> Change | Position:
    tasks = tracker.open_children(story)
    started = [task for task in tasks if task.status == "in_progress"]
    if len(started) > 1:
        raise RefusalError(
            f"Several Tasks are in progress: {', '.join(task.id for task in started)}.",
            "Put all but one back with `bd update TASK --status open`.",
            story,
        )
    if started and started[0].assignee in OWNERS and not tracker.blockers(started[0]):
        return _claimed(tracker, story, started[0])
    free = (task for task in tasks if task.assignee in ("", *OWNERS) and task.id in ready())
    task = None if started else next(free, None)
    if not task:
        return _blocked(tracker, story, started or tasks)
    claim = Edit(
        id=task.id,
        fields={"status": "in_progress", "assignee": IMPLEMENTER},
        notes={"review": DUE},
        actor=IMPLEMENTER,
        claim=task.assignee != REVIEWER,
    )
    return Change(item=story.id, summary=f"{task.name}: claimed.", writes=[claim])


def next_story(
    tracker: Tracker, epic: Issue, ready: Callable[[], frozenset[str]]
) -> Change | Deliver | Position:
    """A Story stays the chosen one, as `in_progress`, until it closes or becomes blocked."""
    stories = sorted(tracker.open_children(epic), key=queue_order)
    for story in stories:
        if story.status == "in_progress" and not tracker.blockers(story):
            return Deliver(story.id)
    for story in stories:
        if story.id in ready():
            validate(tracker, story)
            start = Edit(id=story.id, fields={"status": "in_progress"})
            return Change(item=epic.id, summary=f"{story.name}: selected.", writes=[start])
    return _blocked(tracker, epic, stories)


def _claimed(tracker: Tracker, story: Issue, task: Issue) -> Change | Position:
    if task.count("rounds") >= MAX_ROUNDS:
        return at(
            story,
            "failed",
            failure_of(tracker, story),
            "The person says how to go on; continue with that as the reply. "
            f"To change the plan, they send `refine {story.id} WHAT`.",
            task=task.id,
        )
    if task.assignee == REVIEWER and (marking := mark_review_due(story, task)):
        return marking
    step, verb = (REVIEW, "Review") if task.assignee == REVIEWER else ("apply", "Implement")
    message = f"{verb} {task.name}: {task.title}"
    return at(story, "work", message, "Do it, and submit the result.", step=step, task=task.id)


def _blocked(tracker: Tracker, item: Issue, children: list[Issue]) -> Position:
    reasons = "; ".join(f"{child.id} {_obstacle(tracker, child)}" for child in children)
    message = f"No {item.graph.child.capitalize()} is ready: {reasons}."
    return at(item, "blocked", message, f"Clear that in Beads, then continue {item.id}.")


def _obstacle(tracker: Tracker, child: Issue) -> str:
    if blockers := tracker.blockers(child):
        return f"waits for {', '.join(blockers)}"
    if child.issue_type == "task" and child.assignee not in ("", *OWNERS):
        return f"is assigned to {child.assignee}"
    return "is not ready in Beads" if child.status == "open" else f"is {child.status}"
