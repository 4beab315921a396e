"""What an approval covers."""

import json
from hashlib import sha256

from agent_board.lifecycle.rules.changes import Create
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import EPIC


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


def renewed_digest(tracker: Tracker, item: Issue, approved: str) -> str:
    """For an approval by release 0.1.0, whose digest was `_text_digest` alone."""
    is_intact = approved == _text_digest(item, tracker.children(item))
    return plan_digest(tracker, item) if is_intact else approved


def scope_of(item: Issue, child: Issue) -> str:
    """All of a child's text, but for its title, that its parent's approval covers."""
    return "\n".join([_description(item, child), *_additions(item, child)])


def _additions(item: Issue, child: Issue) -> list[str]:
    """The engine gives a Task neither of these, but `bd` can, and its implementer reads them."""
    texts = {"Done when": child.acceptance_criteria, "Design": child.design}
    return [f"{label}: {text}" for label, text in texts.items() if text and item.graph is not EPIC]


def _description(item: Issue, child: Issue) -> str:
    # A Story's requirements are written after its Epic's approval, and meet a gate of their own.
    return child.brief if item.graph is EPIC else child.description


def _digest(item: Issue, children: list[Issue]) -> str:
    text = _text_digest(item, children)
    # A child that is closed without a review leaves the plan, so the person must see that.
    more = [each.id for each in children if each.set_aside]
    more += [f"{each.id} {line}" for each in children for line in _additions(item, each)]
    return fingerprint(text, sorted(more)) if more else text


def _text_digest(item: Issue, children: list[Issue]) -> str:
    covered = sorted(
        (each.id, each.title, _description(item, each), each.depends_on) for each in children
    )
    return fingerprint(item.id, item.description, item.acceptance_criteria, item.design, covered)
