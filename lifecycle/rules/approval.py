"""What an approval covers, and the request that puts all of it before the person."""

import json
from hashlib import sha256

from agent_board.lifecycle.rules.boundary import without_request_headings
from agent_board.lifecycle.rules.changes import Create
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import EPIC
from agent_board.templates import read_template


def fingerprint(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()


def plan_digest(tracker: Tracker, item: Issue) -> str:
    """Changes with anything that the person is asked to approve, and never with progress."""
    return _digest(item, tracker.children(item))


def question_digest(item: Issue) -> str:
    return fingerprint(item.id, item.note("turn"), item.note("question"))


def extended_digest(tracker: Tracker, item: Issue, approved: str, repairs: Create) -> str:
    """The approval after Verify added repair Tasks; void if anything else changed too."""
    added = {task.id: (task.title, task.description) for task in repairs.made(tracker)}
    planned = [(task.title, task.description) for task in repairs.issues]
    others = [child for child in tracker.children(item) if child.id not in added]
    intact = sorted(added.values()) == sorted(planned) and _digest(item, others) == approved
    return plan_digest(tracker, item) if intact else ""


def approval_request(tracker: Tracker, item: Issue) -> str:
    children = "\n".join(_entry(item, child) for child in tracker.children(item))
    return read_template(f"lifecycle/requests/{item.issue_type}.md").format(
        id=item.id,
        acceptance=without_request_headings(item.acceptance_criteria),
        design=without_request_headings(item.design),
        children=without_request_headings(children),
        title=without_request_headings(" ".join(item.title.split())),
    )


def _digest(item: Issue, children: list[Issue]) -> str:
    covered = sorted(
        (each.id, each.title, _scope(item, each), each.depends_on) for each in children
    )
    return fingerprint(item.id, item.description, item.acceptance_criteria, item.design, covered)


def _scope(item: Issue, child: Issue) -> str:
    # A Story's requirements are written after its Epic's approval, and meet a gate of their own.
    return child.brief if item.graph is EPIC else child.description


def _entry(item: Issue, child: Issue) -> str:
    remarks = ["closed"] if child.closed else []
    if child.depends_on:
        remarks.append(f"after {', '.join(child.depends_on)}")
    head = f"- `{child.id}` {child.title}" + (f" ({'; '.join(remarks)})" if remarks else "")
    return "\n  ".join([head, *_scope(item, child).splitlines()])
