"""What happens next to a Story or an Epic, given only its state and the person's answer."""

from collections.abc import Callable, Sequence

from agent_board.board.core.shapes import GateAnswer, Return
from agent_board.lifecycle.rules.approval import plan_digest, question_digest
from agent_board.lifecycle.rules.changes import Change, Edit, move, with_turn
from agent_board.lifecycle.rules.closing import as_closed, mark_review_due, reopen
from agent_board.lifecycle.rules.course import carry_out, failure_digest, guide, refine
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import APPROVED, MEMBER, STORY
from agent_board.lifecycle.rules.positions import Position, at
from agent_board.lifecycle.rules.selection import Deliver, next_story, next_task
from agent_board.lifecycle.rules.validation import validate


def decide(
    tracker: Tracker,
    item: Issue,
    approved: str,
    answer: GateAnswer | None,
    returns: Sequence[Return],
    ready: Callable[[], frozenset[str]],
) -> Change | Deliver | Position:
    """A change to make first, a Story to turn to, or where the item rests.

    `approved` is the digest that the person approved, if any. `ready` gives the IDs that Beads
    holds ready. Raises RefusalError for an invalid item.
    """
    if item.closed and not (item.closed_early and approved):
        return as_closed(tracker, item)
    validate(tracker, item)
    if item.closed:
        return reopen(item, item)
    # Any change uses up the answer, so its words are taken first.
    if answer and not answer["approve"] and (change := _take_words(tracker, item, answer)):
        return change
    if returns:
        return carry_out(tracker, item, returns[0])
    if correction := _correction(tracker, item, approved):
        return correction
    graph = item.graph
    if item.phase == graph.gate:
        return _gate(tracker, item, answer)
    if question := item.note("question"):
        return at(
            item, "input", question, "Answer this, and continue with the answer as the reply."
        )
    if item.phase == graph.check and (marking := mark_review_due(item, item)):
        return marking
    if item.phase != graph.build:
        name = item.phase.capitalize()
        return at(
            item, "work", f"{name} is next.", "Do it, and submit the result.", step=item.phase
        )
    if not tracker.open_children(item):
        return move(item, graph.check, f"every {graph.child.capitalize()} is closed")
    return (next_task if graph is STORY else next_story)(tracker, item, ready)


def answer_question(item: Issue, reply: str) -> Change:
    answers = f"{item.note('answers')}\n\nAsked: {item.note('question')}\nAnswer: {reply}".strip()
    edit = Edit(id=item.id, notes=with_turn(item, {"question": "", "answers": answers}))
    return Change(item=item.id, summary=f"{item.name}: answer recorded.", writes=[edit])


def _take_words(tracker: Tracker, item: Issue, answer: GateAnswer) -> Change | None:
    digest, words = answer["digest"], answer["reason"]
    if item.phase == item.graph.gate:
        return refine(tracker, item, words) if digest == plan_digest(tracker, item) else None
    if digest == question_digest(item):
        return answer_question(item, words)
    return guide(tracker, item, words) if digest == failure_digest(tracker, item) else None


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
    elif skipped := [child for child in tracker.children(item) if child.closed_early]:
        return reopen(item, skipped[0])
    elif approved != plan_digest(tracker, item):
        return move(item, graph.gate, "it has changed since it was approved")
    elif phase == graph.check and tracker.open_children(item):
        return move(item, graph.build, f"a {graph.child.capitalize()} is open again")
    return None if MEMBER in item.labels else move(item, phase, "joined the lifecycle")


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
    change = move(item, item.graph.build, "approved by the person", notes={"feedback": ""})
    return change.model_copy(update={"approval": digest, "answered": True})
