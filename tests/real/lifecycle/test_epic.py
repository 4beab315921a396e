"""An Epic's planning, Delivery and Validation, and the batch over all open Epics."""

import pytest

from agent_board.lifecycle.beads import BeadsError
from agent_board.lifecycle.rules.course import MAX_ROUNDS
from tests.support.lifecycle.workspace import (
    APPROVED,
    CHECKS_FAILED,
    DESIGN,
    FAILED,
    GOOD_RESULTS,
    PASS,
    REQUIREMENTS,
    bounce,
    children,
    context_of,
    epic,
    headings,
    issue,
    story,
    story_plan,
    task,
    waits_for,
)


def test_32_planning_an_epic_makes_unapproved_stories(beads):
    beads.seed(epic("t-e", "frame", "team:web"))
    report = beads.submit(beads.engine.next("t-e"), REQUIREMENTS)
    assert (report.step, context_of(report.envelope)["item"]["phase"]) == ("architecture",) * 2
    report = beads.submit(report, DESIGN)
    assert context_of(report.envelope)["item"]["design"] == DESIGN["design"]
    assert "roadmap is empty" in beads.refused(report, story_plan())

    assert beads.submit(report, GOOD_RESULTS["roadmap"]).state == "gate"
    issues = beads.issues()
    stories = children(issues, "t-e")
    assert issues["t-e"]["labels"] == {"prism", "phase:epic:approval", "team:web"}
    assert [each["issue_type"] for each in stories.values()] == ["story"] * 2
    assert all(each["labels"] == {"prism", "phase:story:specify"} for each in stories.values())
    assert waits_for(stories["Do send"]) == {stories["Do store"]["id"]}


def test_33_an_epics_request_is_in_order_and_approves_only_the_epic(beads):
    acceptance = "\n".join(f"- Outcome {n} holds." for n in range(900))
    beads.seed(
        epic("t-e", "approval", acceptance_criteria=acceptance),
        story("t-s", "human", parent="t-e"),
        task("t-a", "t-s"),
    )
    request = beads.engine.next("t-e").approval_request
    assert headings(request) == [
        "### Acceptance criteria",
        "### Architecture summary",
        "### Story roadmap",
        "### Approval request",
    ]
    assert request.startswith(f"### Acceptance criteria\n\n{acceptance}\n\n###")
    assert "t-s is accepted" not in request
    assert "each of its Stories still needs its own approval" in request

    beads.answer("t-e")
    beads.engine.next("t-e")
    assert [name for name, each in beads.issues().items() if APPROVED in each["labels"]] == ["t-e"]


def test_34_delivery_picks_by_priority_time_and_id_and_stops_at_the_storys_gate(beads):
    beads.seed(
        epic("t-e", "approval"),
        issue("t-outside", "task"),
        story("t-e.1", "specify", parent="t-e", priority=0, after=["t-outside"]),
        story("t-e.2", "specify", parent="t-e", priority=3, created_at="2025-01-01T00:00:00Z"),
        story("t-e.3", "specify", parent="t-e", priority=1, created_at="2026-02-01T00:00:00Z"),
        story("t-e.10", "specify", parent="t-e", priority=1),
        story("t-e.4", "specify", parent="t-e", priority=1),
    )
    report = beads.approved("t-e")
    assert report.envelope.startswith("ROUTE=story\nITEM_ID=t-e.4\n")

    report = beads.work_through(report)
    assert (report.state, report.item, report.run) == ("gate", "t-e.4", "t-e")
    assert {name: item["state"] for name, item in beads.posted().items()} == {
        "t-e": "paused",
        "t-e.4": "gate",
    }
    beads.bd("close", "t-outside")
    assert beads.engine.next("t-e").item == "t-e.4"
    issues = beads.issues()
    assert APPROVED in issues["t-e"]["labels"]
    assert issues["t-e.4"]["labels"] == {"prism", "phase:story:human"}
    assert [name for name, each in issues.items() if each["status"] == "in_progress"] == ["t-e.4"]


def test_35_delivery_stops_at_a_blocked_invalid_or_failing_story(beads):
    beads.seed(
        issue("t-outside", "task"),
        *(epic(name, "approval") for name in ("t-blocked", "t-invalid", "t-failing")),
        story("t-b", "specify", parent="t-blocked", after=["t-outside"]),
        story("t-i", "specify", "phase:epic:frame", parent="t-invalid"),
        story("t-f", "human", parent="t-failing", priority=0),
        task("t-f.1", "t-f", metadata={"prism_rounds": str(MAX_ROUNDS - 1)}),
        *(story(f"{name}.9", "specify", parent=name) for name in ("t-invalid", "t-failing")),
    )
    before = beads.issues()

    blocked = beads.approved("t-blocked")
    assert blocked.state == "blocked"
    assert "t-b waits for t-outside" in blocked.message

    invalid = beads.approved("t-invalid")
    assert (invalid.state, invalid.item) == ("failed", "t-i")

    assert beads.approved("t-failing").item == "t-f"
    beads.answer("t-f")
    failing = beads.submit(beads.engine.next("t-failing"), CHECKS_FAILED)
    assert (failing.state, failing.item, failing.task) == ("failed", "t-f", "t-f.1")

    after = beads.issues()
    assert after.keys() == before.keys()
    assert all(after[name] == before[name] for name in ("t-b", "t-i", "t-invalid.9", "t-failing.9"))


def test_36_the_last_story_leads_to_validation_which_closes_the_epic(beads):
    beads.seed(
        epic("t-e", "approval"),
        story("t-s", "human", parent="t-e"),
        task("t-a", "t-s", status="closed"),
    )
    beads.approved("t-e")
    beads.answer("t-s")
    report = beads.submit(beads.engine.next("t-e"), PASS)

    stored = beads.issues()["t-e"]
    assert (report.item, report.step) == ("t-e", "validation")
    assert (stored["status"], stored["labels"]) == (
        "open",
        {"prism", "phase:epic:validation", APPROVED},
    )
    assert beads.submit(report, PASS).state == "closed"
    assert {item["state"] for item in beads.posted().values()} == {"closed"}


@pytest.mark.parametrize(
    ("gaps", "phase"),
    [
        (["story", "coverage"], "roadmap"),
        (["coverage", "architecture"], "architecture"),
        (["requirements"], "frame"),
    ],
)
def test_36_validation_bounces_to_the_earliest_gap_and_repairs_nothing(beads, gaps, phase):
    beads.seed(epic("t-e", "approval"), story("t-s", "verify", parent="t-e", status="closed"))
    before = beads.issues()["t-s"]
    assert beads.submit(beads.approved("t-e"), bounce(*gaps, story="t-s")).step == phase

    issues = beads.issues()
    assert issues["t-e"]["labels"] == {"prism", f"phase:epic:{phase}"}
    assert issues["t-s"] == before


def test_the_sessions_row_moves_on_to_the_next_story(beads, home):
    beads.seed(
        epic("t-e", "approval"),
        story("t-1", "human", parent="t-e"),
        task("t-a", "t-1", status="closed"),
        story("t-2", "specify", parent="t-e"),
    )
    event = {"session_id": "s1", "cwd": str(home.project), "prompt": "Deliver the Epic"}
    home.run("--codex-event", stdin=event | {"hook_event_name": "UserPromptSubmit"})
    beads.approved("t-e")
    beads.answer("t-1")
    beads.submit(beads.engine.next("t-e"), PASS)

    board = home.board()
    assert {row["title"] for row in board["working"]} == {"Title of t-e", "Title of t-2"}
    assert [row["title"] for row in board["doneRecently"]] == ["Title of t-1"]


def test_a_story_that_validation_faults_reopens_unapproved(beads):
    closed = story("t-s", "verify", APPROVED, parent="t-e", status="closed")
    beads.seed(epic("t-e", "approval"), closed, task("t-a", "t-s", status="closed"))
    report = beads.approved("t-e")
    assert "must name one of its Stories" in beads.refused(report, bounce("story", story="t-a"))

    report = beads.submit(report, bounce("story", story="t-s"))
    assert (report.item, report.step) == ("t-s", "breakdown")
    assert "A fault in story." in context_of(report.envelope)["item"]["feedback"]
    issues = beads.issues()
    assert issues["t-s"]["labels"] == {"prism", "phase:story:breakdown"}
    assert issues["t-e"]["labels"] == {"prism", "phase:epic:delivery", APPROVED}


def test_37_a_batch_visits_its_snapshot_exactly_once_in_order(beads):
    # Priority beats time, and time beats ID.
    places = {f"t-e{n:02}": (4 - n % 5, f"2026-01-{28 - n % 2:02}T00:00:00Z") for n in range(60)}
    expected = sorted(places, key=lambda name: (*places[name], name))
    beads.seed(
        *(
            epic(name, "frame" if name == expected[7] else "approval", priority=rank, created_at=at)
            for name, (rank, at) in places.items()
        ),
        *(story(f"{name}.1", "specify", parent=name) for name in places),
        epic("t-closed", "validation", status="closed"),
        issue("t-plain", "epic"),
    )
    report = beads.engine.start("run all open Epics")
    assert (report.item, report.step) == (expected[7], "frame")
    beads.seed(epic("t-late", "frame", priority=0))

    done = beads.submit(report, FAILED)
    assert done.state == "finished"
    assert [row.epic for row in done.ledger] == expected
    assert beads.submit(report, REQUIREMENTS).ledger == done.ledger
    assert [call[:2] for call in beads.writes()] == [("update", expected[7])]  # its failure


def test_38_a_batch_goes_on_past_each_kind_of_stop_and_spreads_no_approval(beads):
    names = ["t-1gate", "t-2blocked", "t-3invalid", "t-4fails", "t-5closes", "t-6gone", "t-7gate"]
    beads.seed(
        *(epic(name, "frame" if name == "t-4fails" else "approval") for name in names),
        issue("t-outside", "task"),
        *(story(f"{name}.1", "specify", parent=name) for name in ("t-1gate", "t-7gate")),
        story("t-b", "specify", parent="t-2blocked", after=["t-outside"]),
        task("t-direct", "t-3invalid"),
    )
    beads.approved("t-2blocked")
    report = beads.engine.batch()
    beads.bd("close", "t-5closes")
    beads.bd("delete", "t-6gone", "--force")

    done = beads.submit(report, FAILED)
    states = ["gate", "blocked", "failed", "failed", "closed", "failed", "gate"]
    assert [(row.epic, row.state) for row in done.ledger] == list(zip(names, states, strict=True))
    assert all(row.message and row.next_action for row in done.ledger)
    approved = [name for name, each in beads.issues().items() if APPROVED in each["labels"]]
    assert approved == ["t-2blocked"]
    assert not beads.posted()["t-1gate"]["shown"]


def test_39_an_empty_batch_has_an_empty_ledger_and_a_failed_snapshot_aborts(beads):
    beads.seed(story("t-s", "design"))
    assert beads.engine.batch().as_json()["ledger"] == []

    def lose_the_database(arguments):
        if arguments[0] == "list":
            for manifest in beads.home.project.glob(".beads/embeddeddolt/*/.dolt/noms/manifest"):
                manifest.write_text("damaged")

    beads.seed(epic("t-e", None))
    beads.before_call = lose_the_database
    with pytest.raises(BeadsError, match="bd list failed"):
        beads.engine.batch()
    assert not beads.writes()
    assert not beads.posted()
