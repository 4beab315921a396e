"""What the rules ask of Beads. Each write is one `bd` call, and can tell whether it has landed."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agent_board.lifecycle.rules.issues import DUE, Issue, Note, Tracker
from agent_board.lifecycle.rules.phases import APPROVED, MEMBER

Column = Literal["description", "acceptance_criteria", "design", "status", "assignee"]


class Edit(BaseModel):
    kind: Literal["edit"] = "edit"
    id: str
    fields: dict[Column, str] = {}
    notes: dict[Note, str] = {}
    add: list[str] = []
    remove: list[str] = []
    actor: str = ""
    claim: bool = False  # have bd refuse it if someone else got the item first

    def relabelled(self, tracker: Tracker) -> bool:
        labels = tracker[self.id].labels
        return labels.issuperset(self.add) and labels.isdisjoint(self.remove)

    def moved(self, tracker: Tracker) -> bool:
        """For a move to a phase. The item may be in it already, and then only its turn tells."""
        is_counted = tracker[self.id].count("turn") >= int(self.notes.get("turn", "0"))
        return self.relabelled(tracker) and is_counted

    def landed(self, tracker: Tracker) -> bool:
        issue = tracker.issues.get(self.id)
        return (
            issue is not None
            and self.relabelled(tracker)
            and all(getattr(issue, name) == value for name, value in self.fields.items())
            and all(issue.note(name) == value for name, value in self.notes.items())
        )


class NewIssue(BaseModel):
    key: str
    type: str
    title: str
    description: str
    labels: list[str]
    priority: int = 2


class Create(BaseModel):
    """New items with their dependencies, in one transaction."""

    kind: Literal["create"] = "create"
    plan: str  # stamped on each, which is how a repeat is known
    parent: str = ""
    issues: list[NewIssue]
    edges: list[tuple[str, str]] = []  # (later, earlier): keys of new items, or IDs

    def made(self, tracker: Tracker) -> list[Issue]:
        return [issue for issue in tracker.issues.values() if issue.note("plan") == self.plan]

    def landed(self, tracker: Tracker) -> bool:
        return bool(self.made(tracker))


class Link(BaseModel):
    kind: Literal["link"] = "link"
    later: str
    earlier: str

    def landed(self, tracker: Tracker) -> bool:
        return self.later in tracker.issues and self.earlier in tracker[self.later].depends_on


class Close(BaseModel):
    kind: Literal["close"] = "close"
    id: str
    reason: str
    actor: str = ""
    force: bool = False  # even if it waits for something

    def landed(self, tracker: Tracker) -> bool:
        return self.id in tracker.issues and tracker[self.id].closed


Write = Annotated[Edit | Create | Link | Close, Field(discriminator="kind")]


class Change(BaseModel):
    """One step of one item. Artifacts come first in `writes`, and the phase last."""

    item: str
    summary: str
    writes: list[Write]
    approval: str | None = None  # the digest to record, "" to forget it, None to leave it
    repairs: Create | None = None  # Tasks that the standing approval is extended to
    answered: bool = False  # the person has answered the plan as it now stands
    returns: list[str] = []  # the names of the person's returns that it carries out

    @property
    def relabellings(self) -> list[Edit]:
        edits = (write for write in self.writes if isinstance(write, Edit))
        return [edit for edit in edits if edit.add or edit.remove]


def with_turn(issue: Issue, notes: dict[Note, str] | None = None) -> dict[Note, str]:
    return {**(notes or {}), "turn": str(issue.count("turn") + 1)}


def phase_edit(
    item: Issue,
    phase: str,
    fields: dict[Column, str] | None = None,
    notes: dict[Note, str] | None = None,
) -> Edit:
    """Put an item in a phase, approved only if that lies past the gate. Other labels stay."""
    wanted = [MEMBER, item.graph.label(phase)]
    if item.graph.needs_approval(phase):
        wanted.append(APPROVED)
    return Edit(
        id=item.id,
        fields=fields or {},
        notes=with_turn(item, {**(notes or {}), "review": DUE}),
        add=wanted,
        remove=[label for label in (APPROVED, *item.phase_labels) if label not in wanted],
    )


def move(
    item: Issue,
    phase: str,
    why: str,
    *first: Write,
    fields: dict[Column, str] | None = None,
    notes: dict[Note, str] | None = None,
) -> Change:
    return Change(
        item=item.id,
        summary=f"{item.name}: {why}; now at {phase.capitalize()}.",
        writes=[*first, phase_edit(item, phase, fields, notes)],
        approval=None if item.graph.needs_approval(phase) else "",
    )
