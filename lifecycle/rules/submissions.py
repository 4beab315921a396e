"""What a model's result does to the item that it was working on."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from agent_board.lifecycle.rules import results
from agent_board.lifecycle.rules.approval import fingerprint, plan_digest
from agent_board.lifecycle.rules.changes import (
    Change,
    Close,
    Column,
    Create,
    Edit,
    move,
    phase_edit,
    with_turn,
)
from agent_board.lifecycle.rules.closing import close_reviewed
from agent_board.lifecycle.rules.course import refine, ways_on
from agent_board.lifecycle.rules.issues import DUE, Issue, Note, Tracker
from agent_board.lifecycle.rules.phases import GRAPHS, IMPLEMENTER, REVIEWER, STORY
from agent_board.lifecycle.rules.plans import reconcile
from agent_board.lifecycle.rules.positions import Position, RefusalError, at

# From the earliest phase to the latest: the earliest defect wins.
_STORY_GAPS = {
    "requirements": "specify",
    "design": "design",
    "coverage": "breakdown",
    "implementation": "apply",
}
_EPIC_GAPS = {
    "requirements": "frame",
    "architecture": "architecture",
    "coverage": "roadmap",
    "story": "delivery",
}
_RESUBMIT = "Correct the result and submit it again, with the same ticket."


def stamp(tracker: Tracker, position: Position) -> str:
    """Names one piece of work. It changes once a result is accepted, or the plan is edited."""
    item = tracker[position.item]
    turns = [tracker[each].note("turn") for each in (position.item, position.task) if each]
    return fingerprint(position.step, position.task, turns, plan_digest(tracker, item))[:12]


def refined_at_gate(tracker: Tracker, root: str, given: str, result: object) -> Issue | None:
    """The item whose gate has the stamp `given`, if the result asks to refine it."""
    for item in (tracker[root], *tracker.children(tracker[root])) if root in tracker.issues else ():
        is_waiting = item.issue_type in GRAPHS and item.phase == item.graph.gate
        if is_waiting and given == stamp(tracker, at(item, "gate", "", "", step=item.phase)):
            with suppress(RefusalError):
                if isinstance(_parse(item, item.phase, result), results.Refine):
                    return item
    return None


def accept(
    tracker: Tracker, position: Position, submitted: object
) -> tuple[Change | None, Position | None]:
    """The change that a result asks for and, after a reported failure, where the item stops."""
    item = tracker[position.item]
    result = _parse(item, position.step, submitted)
    if isinstance(result, results.Failed):
        return _failure(item, position, result.reason)
    if isinstance(result, results.NeedsInput):
        asked = Edit(id=item.id, notes=with_turn(item, {"question": "\n".join(result.questions)}))
        return Change(item=item.id, summary=f"{item.name}: input is missing.", writes=[asked]), None
    if position.task:
        change = _task_change(item, tracker[position.task], result)
    else:
        change = _item_change(tracker, item, result, stamp(tracker, position))
    if position.state == "work" and (item.note("failure") or item.note("guidance")):
        change.writes.insert(0, Edit(id=item.id, notes={"failure": "", "guidance": ""}))
    return change, None


def _failure(item: Issue, position: Position, reason: str) -> tuple[Change | None, Position]:
    """The ticket stays good, for the next attempt."""
    what = position.step.capitalize() + (f" of Task {position.task}" if position.task else "")
    message = f"{what} failed: {reason}"
    if position.state == "gate":
        return None, at(item, "failed", message, f"Mend the cause, then continue {item.id}.")
    edit = Edit(id=item.id, notes={"failure": message})
    change = Change(item=item.id, summary=f"{item.name}: failure recorded.", writes=[edit])
    return change, at(item, "failed", message, ways_on(item), task=position.task)


def _parse(item: Issue, step: str, submitted: object) -> BaseModel:
    try:
        return results.parse_result(step, submitted)
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, each['loc'][1:])) or 'outcome'}: {each['msg']}"
            for each in error.errors()[:5]
        )
        raise RefusalError(f"The result does not fit. {problems}.", _RESUBMIT, item) from None
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"The result is not JSON: {error}.", _RESUBMIT, item) from None


def _item_change(tracker: Tracker, item: Issue, result: BaseModel, plan_name: str) -> Change:
    graph, done = item.graph, f"{item.phase.capitalize()} done"
    match result:
        case results.Requirements():
            return move(item, graph.design, done, fields=_definition(item, result))
        case results.Design(design=design):
            fields = _definition(item, result)
            return move(item, graph.plan, done, fields={**fields, "design": design})
        case results.TaskPlan(tasks=plan, drop=drop) | results.StoryPlan(stories=plan, drop=drop):
            kept = [
                each for each in tracker.children(item) if not (each.dropped or each.id in drop)
            ]
            if not plan and not (kept and all(each.closed for each in kept)):
                raise RefusalError("The roadmap is empty, but work remains.", _RESUBMIT, item)
            return move(item, graph.gate, done, *reconcile(tracker, item, plan, plan_name, drop))
        case results.TooVague(reason=reason):
            return move(item, graph.design, "too vague to plan", notes={"feedback": reason})
        case results.Refine(reason=reason):
            return refine(tracker, item, reason)
        case results.StoryBounce():
            return _bounce_story(tracker, item, result, plan_name)
        case results.EpicBounce():
            return _bounce_epic(tracker, item, result)
    assert isinstance(result, results.Passed)
    writes = close_reviewed(item, result.evidence)
    return Change(item=item.id, summary=f"{item.name}: {done}; closed.", writes=[*writes])


def _definition(item: Issue, result: results.Requirements | results.Design) -> dict[Column, str]:
    fields: dict[Column, str] = {}
    if result.requirements:
        fields["description"] = item.described_with(result.requirements)
    if result.acceptance:
        fields["acceptance_criteria"] = result.acceptance
    return fields


def _task_change(story: Issue, task: Issue, result: BaseModel) -> Change:
    writes: list[Edit | Close]
    if isinstance(result, results.Passed):
        what, writes = "closed", close_reviewed(task, result.evidence, REVIEWER)
    elif isinstance(result, results.ChangesWanted):
        what, writes = "the review asks for changes", [_another_round(task, result.findings)]
    else:
        assert isinstance(result, results.Implemented)
        if failed := [check for check in result.checks if not check.passed]:
            findings = "\n".join(f"`{each.command}` failed. {each.output or ''}" for each in failed)
            what, writes = "its checks failed", [_another_round(task, findings.strip())]
        else:
            commands = ", ".join(f"`{check.command}`" for check in result.checks)
            report = f"{result.summary}\nChecks passed: {commands}"
            what = "ready for review"
            writes = [_hand_to(REVIEWER, task, {"report": report, "review": DUE})]
    return Change(item=story.id, summary=f"{task.name}: {what}.", writes=[*writes])


def _another_round(task: Issue, findings: str) -> Edit:
    rounds = str(task.count("rounds") + 1)
    return _hand_to(IMPLEMENTER, task, {"feedback": findings, "rounds": rounds})


def _hand_to(owner: str, task: Issue, notes: dict[Note, str]) -> Edit:
    # Newer bd lets only the assignee reassign a claimed item.
    return Edit(
        id=task.id, fields={"assignee": owner}, notes=with_turn(task, notes), actor=task.assignee
    )


def _bounce_story(
    tracker: Tracker, story: Issue, bounce: results.StoryBounce, plan_name: str
) -> Change:
    phase, feedback = _earliest(_STORY_GAPS, bounce.gaps)
    if phase != story.graph.build:
        return move(story, phase, "Verify found a gap", notes={"feedback": feedback})
    if not bounce.repairs or any(task.id for task in bounce.repairs):
        raise RefusalError("A bounce to Apply must bring new Tasks, as repairs.", _RESUBMIT, story)
    [repairs] = reconcile(tracker, story, bounce.repairs, plan_name)
    assert isinstance(repairs, Create)
    change = move(story, phase, "Verify found a gap", repairs, notes={"feedback": feedback})
    return change.model_copy(update={"repairs": repairs})


def _bounce_epic(tracker: Tracker, epic: Issue, bounce: results.EpicBounce) -> Change:
    phase, feedback = _earliest(_EPIC_GAPS, bounce.gaps)
    stories = {story.id: story for story in tracker.children(epic)}
    findings: dict[str, list[str]] = {}
    for gap in bounce.gaps if phase == epic.graph.build else ():
        if gap.story not in stories:
            raise RefusalError("A story gap must name one of its Stories.", _RESUBMIT, epic)
        findings.setdefault(gap.story, []).append(gap.finding)
    reopened = [_reopen(stories[story], found) for story, found in findings.items()]
    return move(epic, phase, "Validation found a gap", *reopened, notes={"feedback": feedback})


def _reopen(story: Issue, findings: list[str]) -> Edit:
    phase = STORY.plan if story.acceptance_criteria.strip() else STORY.define
    feedback = "\n".join(["Its Epic's Validation found:", *findings])
    return phase_edit(story, phase, {"status": "open"}, {"feedback": feedback})


def _earliest(
    phases: dict[str, str], gaps: list[results.StoryGap] | list[results.EpicGap]
) -> tuple[str, str]:
    kinds = {gap.kind for gap in gaps}
    phase = next(phase for kind, phase in phases.items() if kind in kinds)
    return phase, "\n".join(f"Gap in {gap.kind}: {gap.finding}" for gap in gaps)
