"""Labels and hierarchies that the engine did not make."""

import pytest

from agent_board.lifecycle.rules.positions import RefusalError
from tests.support.lifecycle.workspace import APPROVED, DESIGN, epic, issue, story, task


def assert_fails_closed(beads, item_id, reason):
    report = beads.engine.next(item_id)
    assert (report.state, report.item, report.ticket) == ("failed", item_id, "")
    assert reason in report.message
    assert "bd " in report.next_action
    assert not beads.writes()
    assert beads.posted()[item_id]["state"] == "failed"
    return report


def test_11_an_item_without_a_phase_starts_over_unapproved(beads):
    beads.seed(
        story("t-s", None, APPROVED, "phase:design", assignee="verify"), epic("t-e", None, APPROVED)
    )
    assert beads.engine.next("t-s").step == "specify"
    assert beads.engine.next("t-e").step == "frame"

    issues = beads.issues()
    assert issues["t-s"]["labels"] == {"prism", "phase:story:specify", "phase:design"}
    assert issues["t-s"]["assignee"] == "verify"
    assert issues["t-e"]["labels"] == {"prism", "phase:epic:frame"}


def test_12_two_phases_fail_closed(beads):
    beads.seed(story("t-s", "design", "phase:story:apply"))
    assert_fails_closed(beads, "t-s", "several phases: phase:story:apply, phase:story:design")


def test_13_a_phase_of_another_type_fails_closed(beads):
    beads.seed(
        story("t-s", None, "phase:epic:delivery"),
        task("t-s.1", "t-s"),
        epic("t-e", None, "phase:story:apply"),
        story("t-e.1", "specify", parent="t-e"),
        story("t-ok", "design"),
        issue("t-ok.1", "task", "phase:story:apply", parent="t-ok"),
        issue("t-ok.2", "task", "phase:epic:frame", parent="t-ok"),
    )
    assert_fails_closed(beads, "t-s", "phase:epic:delivery, which is no phase of its type")
    assert_fails_closed(beads, "t-e", "phase:story:apply, which is no phase of its type")
    for name in ("t-ok.1", "t-ok.2"):
        with pytest.raises(RefusalError, match=f"Task {name} carries phase:"):
            beads.engine.start(name)
    assert not beads.writes()


def test_14_any_hierarchy_but_epic_story_task_fails_closed(beads):
    beads.seed(
        epic("t-direct", "delivery", APPROVED),
        task("t-direct.1", "t-direct"),
        epic("t-outer", "frame"),
        epic("t-inner", "frame", parent="t-outer"),
        story("t-s", "apply", APPROVED),
        issue("t-s.1", "bug", parent="t-s"),
        story("t-deep", "human"),
        task("t-deep.1", "t-deep"),
        task("t-deep.1.1", "t-deep.1"),
    )
    assert assert_fails_closed(beads, "t-direct", "t-direct.1 is of type task").phase == "delivery"
    assert_fails_closed(beads, "t-outer", "t-inner is of type epic")
    assert_fails_closed(beads, "t-inner", "child of t-outer")
    assert_fails_closed(beads, "t-s", "t-s.1 is of type bug")
    assert_fails_closed(beads, "t-deep", "t-deep.1 has children of its own")


def test_the_persons_other_labels_survive_a_transition(beads):
    beads.seed(story("t-s", "design", "team:web", "urgent"))
    beads.submit(beads.engine.next("t-s"), DESIGN)
    assert beads.labels("t-s") == {"prism", "phase:story:breakdown", "team:web", "urgent"}


def test_an_item_goes_back_for_a_design_or_a_plan_that_it_lacks(beads):
    beads.seed(story("t-a", "breakdown", design=""), story("t-b", "human"))
    assert beads.engine.next("t-a").step == "design"
    assert beads.engine.next("t-b").step == "breakdown"


def test_an_item_closed_or_deleted_by_hand_is_followed_on_the_board(beads):
    beads.seed(*(story(name, "design") for name in ("t-a", "t-b", "t-c")))
    beads.engine.next("t-a")
    beads.engine.next("t-b")
    beads.bd("close", "t-a")
    beads.bd("delete", "t-b", "--force")

    beads.engine.next("t-c")
    states = {name: item["state"] for name, item in beads.posted().items()}
    assert states == {"t-a": "closed", "t-c": "active"}
