"""A Story's planning, Apply and Verify."""

import re

import pytest

from agent_board.board.store.items import read_answer
from agent_board.lifecycle.rules.course import MAX_ROUNDS
from tests.support.lifecycle.workspace import (
    APPROVED,
    CHECKS_FAILED,
    DESIGN,
    IMPLEMENTED,
    IMPLEMENTER,
    PASS,
    REQUIREMENTS,
    REVIEWER,
    bounce,
    children,
    context_of,
    planned,
    story,
    task,
    task_plan,
    waits_for,
)


def test_18_planning_runs_to_the_gate_with_each_phase_persisted_first(beads):
    report = beads.engine.start("add CSV export")
    story_id = report.item

    report = beads.submit(report, REQUIREMENTS)
    assert (report.state, report.step) == ("work", "design")
    assert context_of(report.envelope)["item"]["acceptance"] == "- It exports."
    assert [call[0] for call in beads.calls[-2:]] == ["update", "list"]

    report = beads.submit(report, DESIGN)
    assert (report.state, report.step) == ("work", "breakdown")
    assert context_of(report.envelope)["item"]["design"] == "Use the csv module."

    assert beads.submit(report, task_plan(planned("a"))).state == "gate"
    stored = beads.issues()[story_id]
    assert stored["labels"] == {"prism", "phase:story:human"}
    assert stored["description"].startswith("add CSV export\n")
    assert stored["description"].endswith("R1 Export rows.")


def test_19_resuming_asks_only_for_missing_input_and_repeats_no_phase(beads):
    beads.seed(story("t-a", "specify"), story("t-b", "design"))
    question = {"outcome": "needs_input", "questions": ["Commas or semicolons?"]}
    beads.submit(beads.engine.next("t-a"), question)
    beads.submit(beads.engine.next("t-b"), DESIGN)

    resumed = beads.new_engine()
    asked = resumed.next("t-a")
    assert (asked.state, asked.phase, asked.message) == (
        "input",
        "specify",
        "Commas or semicolons?",
    )
    assert beads.posted()["t-a"]["note"] == "Commas or semicolons?"
    assert resumed.next("t-b").step == "breakdown"

    answered = resumed.next("t-a", reply="Semicolons")
    assert answered.step == "specify"
    assert "Answer: Semicolons" in context_of(answered.envelope)["item"]["answers"]


def test_missing_input_can_be_given_on_the_board(beads):
    beads.seed(story("t-s", "design"))
    beads.submit(beads.engine.next("t-s"), {"outcome": "needs_input", "questions": ["Which?"]})
    beads.answer("t-s", approve=False, reason="The first")
    assert "Answer: The first" in context_of(beads.engine.next("t-s").envelope)["item"]["answers"]
    assert read_answer(beads.home.paths, beads.posted()["t-s"]["key"]) is None


def test_20_a_plan_of_any_size_becomes_tasks_unless_it_is_cyclic_or_empty(beads):
    beads.seed(*(story(name, "breakdown", "team:web") for name in ("t-one", "t-many", "t-bad")))
    chain = [planned(f"k{n}", *([f"k{n - 1}"] if n else [])) for n in range(13)]
    assert beads.submit(beads.engine.next("t-one"), task_plan(planned("a"))).state == "gate"
    assert beads.submit(beads.engine.next("t-many"), task_plan(*chain)).state == "gate"

    report = beads.engine.next("t-bad")
    for plan, reason in [
        (task_plan(planned("a", "b"), planned("b", "a")), "form a cycle"),
        (task_plan(), "tasks: List should have at least 1 item"),
        (task_plan(planned("a", "ghost")), "depends on ghost"),
        (task_plan(planned("a"), planned("a")), "stands for two things"),
        (task_plan({"key": "a"}), "needs a title"),
        ("First write the parser, then test it.", "not JSON"),
    ]:
        assert re.search(f"t-bad .*, phase breakdown: .*{reason}", beads.refused(report, plan))

    issues = beads.issues()
    many = children(issues, "t-many")
    assert [len(children(issues, name)) for name in ("t-one", "t-many", "t-bad")] == [1, 13, 0]
    assert all(each["labels"] == {"prism"} for each in many.values())
    assert all(waits_for(many[f"Do k{n}"]) == {many[f"Do k{n - 1}"]["id"]} for n in range(1, 13))
    assert "phase:story:breakdown" in issues["t-bad"]["labels"]


def test_21_a_second_breakdown_only_adds_and_leaves_finished_work_alone(beads):
    beads.seed(
        story("t-s", "breakdown"),
        task("t-done", "t-s", status="closed"),
        task("t-open", "t-s", after=["t-done"]),
        task("t-left", "t-s"),
    )
    before, report = beads.issues(), beads.engine.next("t-s")
    for plan, reason in [
        (task_plan(planned("a", id="t-done")), "rewrites t-done, which is finished"),
        (task_plan(planned("n"), {"key": "d", "id": "t-done", "depends_on": ["n"]}), "finished"),
        (task_plan(planned("a", title="Title of t-open")), "repeats the title of t-open"),
        (task_plan({"key": "a", "id": "t-s"}), "not one of its children"),
    ]:
        assert reason in beads.refused(report, plan)
    assert beads.issues() == before

    reused = {"key": "old", "id": "t-open", "depends_on": ["new", "t-left"]}
    assert beads.submit(report, task_plan(reused, planned("new", "t-done"))).state == "gate"
    tasks = children(beads.issues(), "t-s")
    assert tasks.keys() == {"Title of t-done", "Title of t-open", "Title of t-left", "Do new"}
    assert waits_for(tasks["Title of t-open"]) == {"t-done", "t-left", tasks["Do new"]["id"]}
    assert tasks["Title of t-done"]["status"] == "closed"


def test_a_design_too_vague_to_split_goes_back_with_the_reason(beads):
    beads.seed(story("t-s", "breakdown"))
    report = beads.submit(beads.engine.next("t-s"), {"outcome": "too_vague", "reason": "No API."})
    assert report.step == "design"
    assert context_of(report.envelope)["item"]["feedback"] == "No API."


def test_28_tasks_are_claimed_reviewed_and_closed_one_at_a_time(beads):
    beads.seed(
        story("t-s", "human"),
        task("t-waits", "t-s", priority=0, after=["t-b"]),
        task("t-a", "t-s"),
        task("t-b", "t-s"),
    )

    def started():
        found = beads.issues().values()
        return {each["id"]: each["assignee"] for each in found if each["status"] == "in_progress"}

    report = beads.approved("t-s")
    for name in ("t-a", "t-b", "t-waits"):
        assert (report.step, report.task, started()) == ("apply", name, {name: IMPLEMENTER})
        report = beads.submit(report, IMPLEMENTED)
        assert (report.step, report.task, started()) == ("review", name, {name: REVIEWER})
        assert "git diff" in report.instructions
        report = beads.submit(report, PASS)
    assert report.step == "verify"


def test_29_a_task_that_fails_checks_or_review_stays_and_the_loop_is_bounded(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"), task("t-b", "t-s"))
    report = beads.submit(beads.approved("t-s"), CHECKS_FAILED)
    assert (report.step, report.task) == ("apply", "t-a")
    assert "1 red" in context_of(report.envelope)["task"]["feedback"]

    report = beads.submit(report, IMPLEMENTED, {"outcome": "changes", "findings": "Off by one."})
    assert (report.step, report.task) == ("apply", "t-a")
    assert context_of(report.envelope)["task"]["feedback"] == "Off by one."

    report = beads.submit(report, *[CHECKS_FAILED] * (MAX_ROUNDS - 2))
    assert (
        report.state == beads.engine.next("t-s").state == beads.posted()["t-s"]["state"] == "failed"
    )
    issues = beads.issues()
    assert (issues["t-a"]["status"], issues["t-b"]["status"]) == ("in_progress", "open")
    assert issues["t-s"]["labels"] == {"prism", "phase:story:apply", APPROVED}

    report = beads.engine.next("t-s", reply="Pin the clock.")
    assert context_of(report.envelope)["task"]["guidance"] == "Pin the clock."


def test_an_implementer_cannot_skip_the_review_by_closing_its_task(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    report = beads.approved("t-s")
    beads.bd("close", "t-a")
    report = beads.submit(report, IMPLEMENTED)
    assert (report.step, report.task) == ("review", "t-a")


def test_a_task_that_someone_else_holds_is_not_taken(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s", assignee="robin"))
    report = beads.approved("t-s")
    assert (report.state, report.message) == (
        "blocked",
        "No Task is ready: t-a is assigned to robin.",
    )


def test_30_the_last_task_leads_to_verify_which_closes_the_story(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s"))
    report = beads.approved("t-s")
    steps = {step["text"]: step["status"] for step in beads.posted()["t-s"]["steps"]}
    assert steps == {
        **dict.fromkeys(("Specify", "Design", "Breakdown", "Approval"), "done"),
        "Task t-a: Title of t-a": "doing",
        **dict.fromkeys(("Apply", "Verify"), "todo"),
    }

    report = beads.submit(report, IMPLEMENTED, PASS)
    stored = beads.issues()["t-s"]
    assert (stored["status"], stored["labels"]) == (
        "open",
        {"prism", "phase:story:verify", APPROVED},
    )

    assert beads.submit(report, PASS).state == "closed"
    assert beads.issues()["t-s"]["status"] == "closed"
    assert {step["status"] for step in beads.posted()["t-s"]["steps"]} == {"done"}


@pytest.mark.parametrize(
    ("gaps", "phase"),
    [
        (["implementation", "coverage"], "breakdown"),
        (["design"], "design"),
        (["design", "requirements"], "specify"),
    ],
)
def test_31_verify_bounces_to_the_earliest_gap_and_clears_approval(beads, gaps, phase):
    beads.seed(story("t-s", "human"), task("t-a", "t-s", status="closed"))
    report = beads.submit(beads.approved("t-s"), bounce(*gaps))

    assert report.step == phase
    assert f"A fault in {gaps[0]}." in context_of(report.envelope)["item"]["feedback"]
    issues = beads.issues()
    assert issues["t-s"]["labels"] == {"prism", f"phase:story:{phase}"}
    assert [each["status"] for each in children(issues, "t-s").values()] == ["closed"]


def test_31_a_bounce_to_apply_brings_a_task_and_keeps_approval(beads):
    beads.seed(story("t-s", "human"), task("t-a", "t-s", status="closed"))
    report = beads.approved("t-s")
    assert "must bring new Tasks" in beads.refused(report, bounce("implementation"))

    report = beads.submit(report, bounce("implementation", repairs=[planned("mend", "t-a")]))
    issues = beads.issues()
    assert (report.step, issues[report.task]["title"]) == ("apply", "Do mend")
    assert issues["t-s"]["labels"] == {"prism", "phase:story:apply", APPROVED}
    assert issues[report.task]["labels"] == {"prism"}


def test_a_repeated_submission_changes_nothing(beads):
    beads.seed(story("t-s", "breakdown"))
    report = beads.engine.next("t-s")
    beads.submit(report, task_plan(planned("a")))
    beads.calls.clear()

    again = beads.submit(report, task_plan(planned("a"), planned("b")))
    assert again.state == "gate"
    assert "its result was not stored" in again.progress[0]
    assert not beads.writes()


def test_text_reaches_beads_as_it_was_written(beads):
    awkward = "--flag @file $(true) 'a\"b' \\n {x} %s 导出 🙂\r\n\tend"
    report = beads.engine.start(awkward, "story")
    results = REQUIREMENTS | {"acceptance": awkward}, DESIGN | {"design": "导" * 30_000}
    beads.submit(report, *results, task_plan(planned("-k", title="--help", description=awkward)))

    issues = beads.issues()
    assert issues[report.item]["description"].startswith(awkward)
    assert issues[report.item]["acceptance_criteria"] == awkward
    assert issues[report.item]["design"] == "导" * 30_000
    assert children(issues, report.item)["--help"]["description"] == awkward
