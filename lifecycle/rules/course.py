"""Changing course: failures, the person's guidance, and sending an item back."""

from agent_board.board.core.shapes import Return
from agent_board.lifecycle.rules.approval import fingerprint
from agent_board.lifecycle.rules.changes import Change, Edit, move, with_turn
from agent_board.lifecycle.rules.issues import Issue, Note, Tracker

MAX_ROUNDS = 5


def failure_of(tracker: Tracker, item: Issue) -> str:
    """Why the last attempt failed, until another one succeeds."""
    task = tracker.task_in_hand(item)
    if task and task.count("rounds") >= MAX_ROUNDS:
        return (
            f"{task.name} failed its checks or review {MAX_ROUNDS} times: {task.note('feedback')}"
        )
    return item.note("failure")


def failure_digest(tracker: Tracker, item: Issue) -> str:
    return fingerprint(item.id, item.note("turn"), "failure", failure_of(tracker, item))


def ways_on(item: Issue) -> str:
    """The next action after a failure."""
    return (
        f"Continue {item.id} to try again, with the person's guidance as the reply. "
        f"To change the plan, the person sends `refine {item.id} WHAT`."
    )


def guide(tracker: Tracker, item: Issue, words: str) -> Change:
    """Guidance stays with a Task through all of its rounds, and with an item for its phase."""
    task = tracker.task_in_hand(item) if item.phase == item.graph.build else None
    guided = task or item
    notes: dict[Note, str] = {"guidance": added(guided.note("guidance"), words)}
    if task and task.count("rounds") >= MAX_ROUNDS:
        notes = with_turn(task, {**notes, "rounds": "0"})
    edit = Edit(id=guided.id, notes=notes)
    return Change(item=item.id, summary=f"{guided.name}: guidance recorded.", writes=[edit])


def refine(tracker: Tracker, item: Issue, reason: str) -> Change:
    """Back to the design, unapproved. An item that has no requirements yet stays where it is."""
    graph = item.graph
    asked = f"The person asked for a refinement: {reason or '(no reason given; ask them)'}"
    # Until a plan is at its gate, earlier feedback has not been dealt with.
    earlier = item.note("feedback") if graph.is_planning(item.phase) else ""
    notes: dict[Note, str] = {"feedback": added(earlier, asked), "question": ""}
    if failure := failure_of(tracker, item):
        notes["failure"] = failure
    task = tracker.task_in_hand(item)
    phase = graph.define if item.phase in ("", graph.define) else graph.design
    change = move(
        item, phase, "refinement requested", *map(_release, [task] if task else []), notes=notes
    )
    return change.model_copy(update={"answered": item.phase == graph.gate})


def carry_out(tracker: Tracker, item: Issue, sent: Return) -> Change:
    """What the person asked for, whatever has become of the item since they saw it."""
    if sent["reason"]:
        change = refine(tracker, item, sent["reason"])
    elif item.graph.needs_approval(item.phase):
        change = move(item, item.graph.gate, "the person withdrew the approval")
    else:  # The approval had not been taken up yet.
        change = Change(
            item=item.id, summary=f"{item.name}: the person withdrew the approval.", writes=[]
        )
    return change.model_copy(update={"returns": [sent["name"]]})


def added(text: str, more: str) -> str:
    """Words that come twice, by two routes or after a crash, are kept once."""
    return text if f"\n\n{text}".endswith(f"\n\n{more}") else f"{text}\n\n{more}".strip()


def _release(task: Issue) -> Edit:
    """The next plan says whether it is still wanted, and what must come before it."""
    notes = with_turn(task, {"rounds": "0", "guidance": ""})
    return Edit(
        id=task.id, fields={"status": "open", "assignee": ""}, notes=notes, actor=task.assignee
    )
