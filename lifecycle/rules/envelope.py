"""The route envelope: all that a phase is told about its item."""

import json

from agent_board.lifecycle.rules.issues import Issue, Note, Tracker
from agent_board.lifecycle.rules.phases import APPROVED, REVIEW
from agent_board.lifecycle.rules.positions import Position

_NOTES: tuple[Note, ...] = ("feedback", "failure", "guidance", "answers", "report", "rounds")


def envelope(tracker: Tracker, position: Position, request: str) -> str:
    """Routers read fixed lines from the top, so no text further down can change a route."""
    item = tracker[position.item]
    lines = [
        f"ROUTE={item.issue_type}",
        f"ITEM_ID={item.id}",
        f"ITEM_TYPE={item.issue_type}",
        f"PHASE={item.phase}",
    ]
    context: dict[str, object] = {
        "item": _whole(item) | {"phase": item.phase, "approved": APPROVED in item.labels},
        "children": [_outline(child) for child in tracker.children(item)],
    }
    if item.parents:
        epic = tracker[item.parents[0]]
        # While an Epic is planned anew, its feedback and drafts must not steer approved work.
        is_shown = item.graph.is_planning(item.phase) or APPROVED in epic.labels
        context["epic"] = _whole(epic) if is_shown else _outline(epic)
    if position.task:
        lines.append(f"ROLE={'reviewer' if position.step == REVIEW else 'implementer'}")
        context["task"] = _whole(tracker[position.task])
    # What the item was made from. Words that came later are no part of what the person approves.
    later = request if item.graph.is_planning(item.phase) else ""
    asked = dict.fromkeys(filter(None, (item.brief or item.title, later)))
    lines += ["ORIGINAL_REQUEST:", "\n\n".join(asked)]
    lines += ["BEADS_CONTEXT:", json.dumps(context, indent=1, ensure_ascii=False)]
    return "\n".join(lines) + "\n"


def _outline(issue: Issue) -> dict[str, object]:
    return {
        "id": issue.id,
        "title": issue.title,
        "status": "dropped" if issue.dropped else issue.status,
        "description": issue.brief,
        "depends_on": issue.depends_on,
    }


def _whole(issue: Issue) -> dict[str, object]:
    fields: dict[str, object] = {
        "description": issue.description,
        "acceptance": issue.acceptance_criteria,
        "design": issue.design,
        "labels": sorted(issue.labels),
        **{str(note): issue.note(note) for note in _NOTES},
    }
    return _outline(issue) | {name: value for name, value in fields.items() if value}
