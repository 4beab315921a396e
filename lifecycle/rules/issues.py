"""A Beads workspace as it was at one reading."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from agent_board.lifecycle.rules.phases import (
    APPROVED,
    GRAPHS,
    MEMBER,
    OWNERS,
    PHASE_LABELS,
    REVIEWER,
    Graph,
)

# What the engine keeps in an item's metadata, each under `prism_NAME`.
Note = Literal[
    "turn",  # counts accepted results, so that no ticket is issued twice
    "question",  # missing input that the item waits for
    "answers",  # earlier questions, with the person's answers
    "feedback",  # why the work came back
    "failure",  # why the last attempt at a step failed
    "guidance",  # what the person said after a failure
    "review",  # DUE until the engine closes it, which tells that close from a `bd close`
    "report",  # what a Task's implementer says was done
    "rounds",  # failed attempts at a Task
    "plan",  # names the submission that created the item
    "position",  # its place in that submission
]
DUE = "due"
DROPPED = "Dropped from the plan"  # the reason for closing
_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
_REQUIREMENTS = "## Prism requirements\n\n"


def note_key(note: Note) -> str:
    return f"prism_{note}"


class Edge(BaseModel):
    depends_on_id: str
    type: str


class Issue(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    title: str
    issue_type: str = "task"
    status: str = "open"
    priority: int = 0
    created_at: datetime
    description: str = ""
    acceptance_criteria: str = ""
    design: str = ""
    assignee: str = ""
    close_reason: str = ""
    labels: frozenset[str] = frozenset()
    dependencies: tuple[Edge, ...] = ()
    metadata: JsonValue = None

    @property
    def closed(self) -> bool:
        return self.status == "closed"

    @property
    def finished(self) -> bool:
        """It was closed by passing: a Task its review, a Story Verify, an Epic Validation."""
        graph = GRAPHS.get(self.issue_type)
        is_last = self.phase == graph.check if graph else self.assignee == REVIEWER
        return self.closed and is_last and self.note("review") != DUE

    @property
    def closed_early(self) -> bool:
        """It was closed with `bd` in the middle of approved work, as Beads tells agents to."""
        in_hand = APPROVED in self.labels if self.issue_type in GRAPHS else self.assignee in OWNERS
        return self.closed and in_hand and not self.finished

    @property
    def set_aside(self) -> bool:
        """It was dropped by a plan, or closed with `bd` while no approved work on it went on."""
        return self.closed and not self.finished and not self.closed_early

    @property
    def dropped(self) -> bool:
        return self.closed and self.close_reason == DROPPED

    @property
    def graph(self) -> Graph:
        return GRAPHS[self.issue_type]

    @property
    def name(self) -> str:
        return f"{self.issue_type.capitalize()} {self.id}"

    @property
    def phase_labels(self) -> list[str]:
        return sorted(self.labels & PHASE_LABELS.keys())

    @property
    def phase(self) -> str:
        """Empty unless it has exactly one supported phase."""
        labels = self.phase_labels
        return PHASE_LABELS[labels[0]] if len(labels) == 1 else ""

    @property
    def parents(self) -> list[str]:
        # bd's own `parent` field shows one parent of several, and none of its removal.
        return [edge.depends_on_id for edge in self.dependencies if edge.type == "parent-child"]

    @property
    def depends_on(self) -> list[str]:
        return sorted(edge.depends_on_id for edge in self.dependencies if edge.type in _BLOCKING)

    @property
    def brief(self) -> str:
        """The description as it was asked for or planned, without the requirements."""
        return self.description.partition(_REQUIREMENTS)[0].strip()

    @property
    def requirements(self) -> str:
        return self.description.partition(_REQUIREMENTS)[2].strip()

    def described_with(self, requirements: str) -> str:
        """Requirements go below the brief, which an Epic's approval may cover."""
        return f"{self.brief}\n\n{_REQUIREMENTS}{requirements}".strip()

    def note(self, note: Note) -> str:
        value = self.metadata.get(note_key(note)) if isinstance(self.metadata, dict) else None
        return "" if value is None else str(value)

    def count(self, note: Note) -> int:
        text = self.note(note)
        return int(text) if text.isdecimal() else 0


def queue_order(issue: Issue) -> tuple[int, datetime, str]:
    """Priority, creation time, then ID, with `.2` before `.10`."""
    padded = re.sub(r"(?<=\.)\d+", lambda number: number[0].zfill(9), issue.id)
    return issue.priority, issue.created_at, padded


def plan_order(issue: Issue) -> tuple[int, datetime, int, str]:
    """The same, but in the planner's order among those that were created together."""
    priority, created, padded = queue_order(issue)
    return priority, created, issue.count("position"), padded


class Tracker:
    def __init__(self, issues: Iterable[Issue]) -> None:
        self.issues = {issue.id: issue for issue in issues}
        self._children: dict[str, list[Issue]] = defaultdict(list)
        for issue in sorted(self.issues.values(), key=plan_order):
            for parent in issue.parents:
                self._children[parent].append(issue)

    def __getitem__(self, issue_id: str) -> Issue:
        return self.issues[issue_id]

    def children(self, issue: Issue) -> list[Issue]:
        return self._children.get(issue.id, [])

    def open_children(self, issue: Issue) -> list[Issue]:
        return [child for child in self.children(issue) if not child.closed]

    def task_in_hand(self, item: Issue) -> Issue | None:
        """The Task that an implementer or a reviewer has."""
        started = (
            child
            for child in self.children(item)
            if child.assignee in OWNERS and (child.status == "in_progress" or child.closed_early)
        )
        return next(started, None)

    def blockers(self, issue: Issue) -> list[str]:
        """The open items that it, or an item above it, waits for."""
        line = [issue]
        for each in line:
            above = (self[parent] for parent in each.parents if parent in self.issues)
            line.extend(parent for parent in above if parent not in line)
        waits = {other for each in line for other in each.depends_on if other in self.issues}
        return sorted(other for other in waits if not self[other].closed)

    def open_members(self, *kinds: str) -> list[Issue]:
        """The lifecycle's own open items of these types, in queue order."""
        members = (
            issue
            for issue in self.issues.values()
            if issue.issue_type in kinds and MEMBER in issue.labels and not issue.closed
        )
        return sorted(members, key=queue_order)
