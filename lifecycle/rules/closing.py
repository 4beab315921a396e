"""Only a passed review closes work. `bd prime` tells agents to run `bd close`, and they do."""

from agent_board.lifecycle.rules.changes import Change, Close, Edit
from agent_board.lifecycle.rules.issues import DUE, Issue, Tracker
from agent_board.lifecycle.rules.phases import REVIEWER
from agent_board.lifecycle.rules.positions import Position, at


def close_reviewed(issue: Issue, evidence: str, actor: str = "") -> list[Edit | Close]:
    """The mark is a note, since a second `bd close` replaces the reason."""
    return [
        Edit(id=issue.id, notes={"review": "passed"}, actor=actor),
        Close(id=issue.id, reason=evidence, actor=actor),
    ]


def mark_review_due(item: Issue, issue: Issue) -> Change | None:
    """For work that waits for review but is not marked so, as after an interrupted close."""
    if issue.note("review") == DUE:
        return None
    edit = Edit(id=issue.id, notes={"review": DUE}, actor=issue.assignee)
    return Change(item=item.id, summary=f"{issue.name}: its review is due.", writes=[edit])


def reopen(item: Issue, issue: Issue) -> Change:
    """`issue` is the item, or one of its children."""
    # A Task that reached the reviewer only through `bd` waits for its turn with the implementer.
    was_handed_on = issue.assignee == REVIEWER and not issue.note("report")
    status = "in_progress" if issue.parents and not was_handed_on else "open"
    edit = Edit(id=issue.id, fields={"status": status}, actor=issue.assignee)
    summary = f"{issue.name}: closed without a review, so reopened."
    if issue.issue_type != "task":
        summary += " To give it up, the person withdraws its approval before closing it."
    return Change(item=item.id, summary=summary, writes=[edit])


def as_closed(tracker: Tracker, item: Issue) -> Position:
    if not item.finished:
        message = f"It was closed with `bd`, without passing {item.graph.check.capitalize()}."
        reopening = "" if item.closed_early else f"run `bd reopen {item.id}` and "
        return at(item, "closed", message, f"To take it up again, {reopening}continue it.")
    parents = (tracker.issues.get(parent) for parent in item.parents)
    epic = next((parent for parent in parents if parent and not parent.closed), None)
    return at(item, "closed", "It is closed.", f"Continue {epic.name}." if epic else "None.")
