"""Turning a planned graph of Tasks or Stories into the writes that Beads still lacks."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from agent_board.lifecycle.rules.changes import Close, Create, Link, NewIssue
from agent_board.lifecycle.rules.issues import DROPPED, Issue, Tracker
from agent_board.lifecycle.rules.phases import GRAPHS, MEMBER
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.results import Planned


def reconcile(
    tracker: Tracker, item: Issue, plan: list[Planned], plan_name: str, drop: Sequence[str] = ()
) -> list[Create | Link | Close]:
    """Existing children and dependencies stay, but for `drop`; only what is missing is added."""
    children = {child.id: child for child in tracker.children(item)}
    closes = _drops(tracker, item, drop, children)
    existing = {
        name: child for name, child in children.items() if name not in drop and not child.dropped
    }
    for entry in plan:
        if gone := {entry.id or "", *entry.depends_on} & (children.keys() - existing.keys()):
            raise _invalid(
                item, f"{entry.key} needs {min(gone)}, which is dropped; plan that anew."
            )
    _check_entries(item, plan, existing)
    # A node is an existing child's ID, or a new one's key.
    nodes = {child: child for child in existing} | {each.key: each.id or each.key for each in plan}
    edges = _missing_edges(item, plan, nodes, existing)
    _check_acyclic(item, edges, children)

    linked = [edge for edge in edges if edge[0] in existing and edge[1] in existing]
    writes: list[Create | Link | Close] = [*closes]
    writes += [Link(later=later, earlier=earlier) for later, earlier in linked]
    if new := [_new_issue(item, entry) for entry in plan if not entry.id]:
        rest = [edge for edge in edges if not (edge[0] in existing and edge[1] in existing)]
        writes.append(Create(plan=plan_name, parent=item.id, issues=new, edges=rest))
    return writes


def starting_labels(kind: str) -> list[str]:
    graph = GRAPHS.get(kind)
    return [MEMBER, graph.label(graph.define)] if graph else [MEMBER]


def _drops(
    tracker: Tracker, item: Issue, drop: Sequence[str], children: dict[str, Issue]
) -> list[Close]:
    closes = []
    for name in dict.fromkeys(drop):
        if not (child := children.get(name)):
            raise _invalid(item, f"{name} is not one of its children.")
        if child.set_aside:
            continue
        if _has_begun(tracker, child):
            raise _conflict(item, f"The plan drops {name}, which has begun.")
        closes.append(Close(id=name, reason=DROPPED, force=True))
    return closes


def _has_begun(tracker: Tracker, child: Issue) -> bool:
    """Whether it may have left work in the code, or is somebody's."""
    if child.issue_type in GRAPHS:
        tasks = tracker.children(child)
        is_approved = child.graph.needs_approval(child.phase)
        return (
            child.closed
            or is_approved
            or any(_has_begun(tracker, task) for task in tasks if not task.set_aside)
        )
    handed_in = child.note("report") or child.note("feedback")
    return child.status not in ("open", "deferred") or bool(handed_in or child.assignee)


def _new_issue(item: Issue, entry: Planned) -> NewIssue:
    return NewIssue(
        key=entry.key,
        type=item.graph.child,
        title=entry.title or "",
        description=entry.description or "",
        labels=starting_labels(item.graph.child),
        priority=entry.priority,
    )


def _check_entries(item: Issue, plan: list[Planned], existing: dict[str, Issue]) -> None:
    titles = {child.title.casefold(): child.id for child in existing.values()}
    keys: set[str] = set()
    for entry in plan:
        if entry.key in keys or (entry.key in existing and entry.key != entry.id):
            raise _invalid(item, f"The key {entry.key} stands for two things.")
        keys.add(entry.key)
        if entry.id:
            _check_reuse(item, entry, existing.get(entry.id))
        elif not (entry.title and entry.description):
            raise _invalid(item, f"{entry.key} needs a title and a description, or an id.")
        elif twin := titles.get(entry.title.casefold()):
            raise _invalid(item, f"{entry.key} repeats the title of {twin}; reuse it or retitle.")
        else:
            titles[entry.title.casefold()] = entry.key


def _check_reuse(item: Issue, entry: Planned, child: Issue | None) -> None:
    if not child:
        raise _invalid(item, f"{entry.id} is not one of its children.")
    same_title = entry.title in (None, child.title)
    if same_title and entry.description in (None, child.brief, child.description.strip()):
        return
    if child.closed:
        raise _conflict(item, f"The plan rewrites {child.id}, which is finished.")
    raise _invalid(
        item, f"{child.id} is kept as it is; give its id alone, or drop it and add another."
    )


def _missing_edges(
    item: Issue, plan: list[Planned], nodes: dict[str, str], existing: dict[str, Issue]
) -> list[tuple[str, str]]:
    edges: dict[tuple[str, str], None] = {}
    for entry in plan:
        later = nodes[entry.key]
        for name in entry.depends_on:
            earlier = nodes.get(name)
            if not earlier:
                raise _invalid(item, f"{entry.key} depends on {name}, which is not in the plan.")
            child = existing.get(later)
            if child and earlier in child.depends_on:
                continue
            if child and child.closed and not (earlier in existing and existing[earlier].closed):
                raise _conflict(item, f"The plan makes {later}, which is finished, wait on {name}.")
            edges[later, earlier] = None
    return list(edges)


def _check_acyclic(item: Issue, edges: list[tuple[str, str]], existing: dict[str, Issue]) -> None:
    sorter = TopologicalSorter({child.id: child.depends_on for child in existing.values()})
    for later, earlier in edges:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " > ".join(error.args[1])
        raise _invalid(item, f"The dependencies form a cycle: {cycle}.") from None


def _invalid(item: Issue, reason: str) -> RefusalError:
    return RefusalError(reason, "Correct the plan and submit it again.", item)


def _conflict(item: Issue, reason: str) -> RefusalError:
    return RefusalError(
        reason, "Leave that work as it is and plan new work, or ask the person.", item
    )
