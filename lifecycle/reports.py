"""What the engine tells its caller, as data and as text. All of it keeps the output boundary."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel

from agent_board.board.core.shapes import Step
from agent_board.lifecycle.rules.boundary import without_acceptance_heading
from agent_board.lifecycle.rules.envelope import envelope
from agent_board.lifecycle.rules.issues import Issue, Tracker
from agent_board.lifecycle.rules.ledger import LedgerRow
from agent_board.lifecycle.rules.phases import EPIC, phase_prompt
from agent_board.lifecycle.rules.positions import Position, RefusalError, RunState
from agent_board.lifecycle.rules.results import result_schema
from agent_board.lifecycle.rules.submissions import stamp
from agent_board.lifecycle.workspace import LockedWorkspace

Prose = Annotated[str, AfterValidator(without_acceptance_heading)]


class Report(BaseModel):
    # A batch ends as "finished"; `approve` and `refine`, as "answered". After "refused", the same
    # ticket takes a corrected result.
    state: RunState | Literal["finished", "answered", "refused"]
    run: str = ""  # what to continue
    ticket: str = ""
    item: str = ""
    type: str = ""
    title: Prose = ""
    phase: str = ""
    task: str = ""
    progress: list[Prose] = []  # what this call did
    message: Prose
    next_action: Prose
    approval_request: str = ""
    ledger: list[LedgerRow] | None = None
    step: str = ""
    instructions: str = ""
    envelope: str = ""
    result_schema: dict[str, Any] = {}

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def headline(self) -> str:
        place = f'{self.type.capitalize()} {self.item} "{self.title}", ' if self.type else ""
        place += f"phase {self.phase or 'unknown'}: " if self.item else ""
        return f"{place}{self.message}"

    def as_text(self) -> str:
        parts = ["\n".join(self.progress), self.headline(), self.approval_request.strip()]
        parts.append("\n".join(map(_row_line, self.ledger or ())))
        if not self.approval_request:
            parts.append(f"Next: {self.next_action}")
        if self.state in ("work", "refused"):
            schema = json.dumps(self.result_schema, separators=(",", ":"))
            parts += [self.instructions.strip(), self.envelope.strip(), f"Result schema: {schema}"]
            parts.append(f"Submit: agent-board lifecycle submit {self.ticket} < RESULT.json")
        return "\n\n".join(filter(None, parts))


def outline(tracker: Tracker | None, position: Position) -> dict[str, Any]:
    """The fields that every report has."""
    item = tracker.issues.get(position.item) if tracker else None
    return {
        "state": position.state,
        "item": position.item,
        "type": item.issue_type if item else "",
        "title": " ".join(item.title.split()) if item else "",
        "phase": position.phase,
        "task": position.task,
        "message": position.message,
        "next_action": position.next_action,
    }


def report_on(workspace: LockedWorkspace, position: Position, run: str) -> Report:
    tracker, request = workspace.tracker, workspace.memory.requests.get(position.item, "")
    report = Report(**outline(tracker, position), run=run, progress=workspace.progress)
    if position.step:
        report.step = position.step
        report.ticket = f"{run}@{stamp(tracker, position)}"
        report.instructions = phase_prompt(position.step)
        report.result_schema = result_schema(position.step)
    if position.state == "work":
        report.envelope = envelope(tracker, position, request)
    elif position.state == "gate":
        report.approval_request = workspace.request_for(tracker[position.item])
    elif position.state == "blocked" and position.phase == EPIC.build:
        report.instructions = phase_prompt(EPIC.build)
    return report


def refusal_of(tracker: Tracker, position: Position, run: str, refusal: RefusalError) -> Report:
    """For a result that was not stored. Whoever sent it has the instructions and the envelope."""
    fields = outline(tracker, refusal.position)
    fields.update(state="refused", task=position.task)
    return Report(
        **fields,
        run=run,
        step=position.step,
        ticket=f"{run}@{stamp(tracker, position)}",
        result_schema=result_schema(position.step),
    )


def steps_of(tracker: Tracker, item: Issue) -> list[Step]:
    """Its six phases, with its Tasks or Stories under the phase that works through them."""
    phases = item.graph.phases
    reached = (
        len(phases) if item.finished else phases.index(item.phase) if item.phase in phases else 0
    )
    steps: list[Step] = []
    for index, phase in enumerate(phases):
        status = "done" if index < reached else "doing" if index == reached else "todo"
        children = tracker.children(item) if phase == item.graph.build else []
        begun = [_child_step(child, item) for child in children]
        # A child says more exactly what is being done.
        if status == "doing" and (item.closed or any(step["status"] == "doing" for step in begun)):
            status = "todo"
        name = "Approval" if phase == item.graph.gate else phase.capitalize()
        steps += [*begun, {"status": status, "text": name}]
    return steps


def _child_step(child: Issue, parent: Issue) -> Step:
    if child.finished:
        status = "done"
    elif child.set_aside or parent.finished:
        status = "cancelled"
    else:
        status = "doing" if child.status == "in_progress" and not parent.closed else "todo"
    text = without_acceptance_heading(" ".join(child.title.split()))
    return {"status": status, "text": f"{child.name}: {text}"}


def _row_line(row: LedgerRow) -> str:
    where = "" if row.item == row.epic else f" at {row.item}"
    message = " ".join(row.message.split())
    return without_acceptance_heading(
        f"- {row.epic}: {row.state}{where} (phase {row.phase or 'unknown'}, {row.progress}). "
        f"{message} Next: {row.next_action}"
    )
