"""The labels and the hierarchy that an item must have before anything is done to it."""

from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.phases import GRAPHS, STORY
from agent_board.lifecycle.rules.positions import RefusalError

_HIERARCHY = "Epics hold only Stories, and Stories only Tasks."


def validate(tracker: Tracker, item: Issue) -> None:
    """Check a Story or an Epic, its place under its parent, and its children."""
    check_phase_labels(item, item)
    _check_parent(tracker, item)
    for child in tracker.children(item):
        _check_child(tracker, item, child)
    defined = item.phase in ("", item.graph.define) or item.acceptance_criteria.strip()
    if not defined:
        raise RefusalError(
            "It has no acceptance.",
            f"Add it with `bd update {item.id} --acceptance TEXT`, then continue.",
            item,
        )


def check_phase_labels(issue: Issue, reported: Issue) -> None:
    labels = issue.phase_labels
    graph = GRAPHS.get(issue.issue_type)
    own = {graph.label(phase) for phase in graph.phases} if graph else set()
    if foreign := [label for label in labels if label not in own]:
        raise RefusalError(
            f"{issue.name} carries {', '.join(foreign)}, which is no phase of its type.",
            f"Remove it with `bd update {issue.id} --remove-label {','.join(foreign)}`.",
            reported,
        )
    if len(labels) > 1:
        raise RefusalError(
            f"{issue.name} has several phases: {', '.join(labels)}.",
            f"Remove all but one with `bd update {issue.id} --remove-label LABEL`.",
            reported,
        )


def _check_parent(tracker: Tracker, item: Issue) -> None:
    parents = [tracker.issues.get(parent) for parent in item.parents]
    under_epic = len(parents) == 1 and parents[0] and parents[0].issue_type == "epic"
    if parents and not (item.graph is STORY and under_epic):
        raise RefusalError(
            f"It is a child of {' and '.join(item.parents)}. {_HIERARCHY}",
            f"Detach it with `bd dep remove {item.id} PARENT`.",
            item,
        )


def _check_child(tracker: Tracker, item: Issue, child: Issue) -> None:
    if child.issue_type != item.graph.child:
        problem = f"Its child {child.id} is of type {child.issue_type}."
    elif len(child.parents) > 1:
        problem = f"Its child {child.id} has several parents."
    elif item.graph is STORY and tracker.children(child):
        problem = f"Its Task {child.id} has children of its own."
    else:
        if item.graph is STORY and not child.closed:
            check_phase_labels(child, item)
        return
    raise RefusalError(
        f"{problem} {_HIERARCHY}",
        f"Move or retype {child.id} with `bd update` or `bd dep remove`, then continue.",
        item,
    )
