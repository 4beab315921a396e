"""What happens next to a Story or an Epic, given only its state and the person's answer."""

from collections.abc import Callable

from agent_board.board.core.shapes import GateAnswer
from agent_board.lifecycle.rules.approval import plan_digest, question_digest
from agent_board.lifecycle.rules.changes import Change, Edit, move, with_turn
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import APPROVED, IMPLEMENTER, MEMBER, STORY
from agent_board.lifecycle.rules.positions import Position, at
from agent_board.lifecycle.rules.selection import Deliver, next_story, next_task
from agent_board.lifecycle.rules.validation import validate


def decide(
    tracker: Tracker,
    item: Issue,
    approved: str,
    answer: GateAnswer | None,
    ready: Callable[[], frozenset[str]],
) -> Change | Deliver | Position:
    """A change to make first, a Story to turn to, or where the item rests.

    `approved` is the digest that the person approved, if any. `ready` gives the IDs that Beads
    holds ready. Raises RefusalError for an invalid item.
    """
    if item.closed:
        return _closed(tracker, item)
    validate(tracker, item)
    if correction := _correction(tracker, item, approved):
        return correction
    graph = item.graph
    if item.phase == graph.gate:
        return _gate(tracker, item, answer)
    if question := item.note("question"):
        if answer and answer["digest"] == question_digest(item):
            return answer_question(item, answer["reason"])
        return at(
            item, "input", question, "Answer this, and continue with the answer as the reply."
        )
    if item.phase != graph.build:
        name = item.phase.capitalize()
        return at(
            item, "work", f"{name} is next.", "Do it, and submit the result.", step=item.phase
        )
    if not tracker.open_children(item):
        return move(item, graph.check, f"every {graph.child.capitalize()} is closed")
    return (next_task if graph is STORY else next_story)(tracker, item, ready)


def refine(item: Issue, reason: str) -> Change:
    feedback = f"The person asked for a refinement: {reason or '(no reason given; ask them)'}"
    return move(item, item.graph.design, "refinement requested", notes={"feedback": feedback})


def answer_question(item: Issue, reply: str) -> Change:
    answers = f"{item.note('answers')}\n\nAsked: {item.note('question')}\nAnswer: {reply}".strip()
    edit = Edit(id=item.id, notes=with_turn(item, {"question": "", "answers": answers}))
    return Change(item=item.id, summary=f"{item.name}: answer recorded.", writes=[edit])


def _correction(tracker: Tracker, item: Issue, approved: str) -> Change | None:
    """Take an item back to the earliest phase whose conditions it does not meet."""
    graph, phase = item.graph, item.phase
    if not phase:
        return move(item, graph.define, "it had no phase")
    reached = graph.phases[: graph.phases.index(phase) + 1]
    if graph.plan in reached and not item.design.strip():
        return move(item, graph.design, f"it has no {graph.design}")
    if graph.gate in reached and not tracker.children(item):
        return move(item, graph.plan, f"it has no {graph.child.capitalize()}")
    if not graph.needs_approval(phase):
        if approved or APPROVED in item.labels:
            return move(item, phase, "an approval that does not count was removed")
    elif APPROVED not in item.labels or not approved:
        return move(item, graph.gate, "the person's approval is not on record")
    elif approved != plan_digest(tracker, item):
        return move(item, graph.gate, "it has changed since it was approved")
    elif graph is STORY and (skipped := _reopen_unreviewed(tracker, item)):
        return skipped
    elif phase == graph.check and tracker.open_children(item):
        return move(item, graph.build, f"a {graph.child.capitalize()} is open again")
    return None if MEMBER in item.labels else move(item, phase, "joined the lifecycle")


def _reopen_unreviewed(tracker: Tracker, story: Issue) -> Change | None:
    """The engine closes a Task only as its reviewer, so this one skipped its review."""
    for task in tracker.children(story):
        if task.closed and task.assignee == IMPLEMENTER:
            edit = Edit(id=task.id, fields={"status": "in_progress"}, actor=IMPLEMENTER)
            summary = f"{task.name}: closed without a review, so reopened."
            return Change(item=story.id, summary=summary, writes=[edit])
    return None


def _gate(tracker: Tracker, item: Issue, answer: GateAnswer | None) -> Change | Position:
    digest = plan_digest(tracker, item)
    if not answer or answer["digest"] != digest:
        stale = "It changed after the person answered, so that answer does not count. "
        return at(
            item,
            "gate",
            f"{stale if answer else ''}It waits for the person's approval.",
            f"The person reads the request, then approves or refines {item.id}.",
            step=item.phase,
        )
    if not answer["approve"]:
        return refine(item, answer["reason"])
    change = move(item, item.graph.build, "approved by the person", notes={"feedback": ""})
    return change.model_copy(update={"approval": digest})


def _closed(tracker: Tracker, item: Issue) -> Position:
    parents = (tracker.issues.get(parent) for parent in item.parents)
    epic = next((parent for parent in parents if parent and not parent.closed), None)
    return at(item, "closed", "It is closed.", f"Continue {epic.name}." if epic else "None.")
