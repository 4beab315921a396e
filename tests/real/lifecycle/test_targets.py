"""Which item a request is about. Tests numbered 01 to 40 are the acceptance scenarios."""

import pytest

from agent_board.lifecycle.rules.positions import RefusalError
from tests.support.lifecycle.workspace import epic, issue, story, task


def test_05_an_ordinary_request_creates_one_story(beads):
    report = beads.engine.start("add CSV export")

    [created] = beads.issues().values()
    assert (created["issue_type"], created["title"]) == ("story", "add CSV export")
    assert created["labels"] == {"prism", "phase:story:specify"}
    assert (report.state, report.item, report.step) == ("work", created["id"], "specify")
    said = " ".join([*report.progress, report.message, report.next_action])
    assert not any(word in said for word in ("ROUTE", "ITEM_ID", "BEADS_CONTEXT", "callee"))


def test_06_an_initiative_creates_one_epic_and_then_resumes_it(beads):
    first = beads.engine.start("Build billing: invoices, payments and refunds", "epic")
    again = beads.engine.start("build billing:  invoices, payments and refunds\n")

    [created] = beads.issues().values()
    assert created["issue_type"] == "epic"
    assert created["labels"] == {"prism", "phase:epic:frame"}
    assert first.item == again.item == created["id"]


def test_07_an_id_outranks_an_initiative_and_all_open_epics_outrank_an_id(beads):
    beads.seed(story("t-s1", "design"), story("t-s2", "design"), epic("t-e1", "frame"))

    named = beads.engine.start("t-s2, and a new multi-story initiative for billing", "epic")
    assert (named.item, named.step) == ("t-s2", "design")
    assert beads.posted().keys() == {"t-s2"}

    batch = beads.engine.start("look at t-s2, then run all open Epics")
    assert batch.item == "t-e1"
    assert batch.run.startswith("batch:")
    assert not beads.writes()


def test_08_a_wrong_id_fails_closed_and_creates_nothing(beads):
    beads.seed(story("t-abcdef", "design"), issue("t-bug", "bug"))
    for request, reason in [
        ("run t-zz9", "No item has the ID t-zz9"),
        ("please get on with t-abc today", "No item has the ID t-abc"),
        ("continue cde", "No item has the ID cde"),
        ("fix t-bug", "of type bug"),
        ("run Epic t-abcdef", "Story t-abcdef, phase design: It is of type story, not epic"),
    ]:
        with pytest.raises(RefusalError, match=f"{reason}.*Next: "):
            beads.engine.start(request)
    with pytest.raises(RefusalError, match="No item has the ID abcdef"):
        beads.engine.next("abcdef")
    assert not beads.writes()


def test_09_a_task_stands_for_its_one_story(beads):
    beads.seed(
        *(story(name, "design") for name in ("t-s1", "t-s2", "t-s3")),
        task("t-one", "t-s1"),
        task("t-none", ()),
        task("t-two", ("t-s2", "t-s3")),
    )
    assert beads.engine.start("work on t-one").item == "t-s1"
    for name, parents in [("t-none", "none"), ("t-two", "t-s2, t-s3")]:
        with pytest.raises(RefusalError, match=f"exactly one Story parent; it has {parents}"):
            beads.engine.start(f"work on {name}")
    assert not beads.writes()


def test_10_continue_resumes_only_a_sole_open_item(beads):
    beads.seed(story("t-old", "verify", status="closed"), issue("t-other", "story"))
    with pytest.raises(RefusalError, match="No Story or Epic is open"):
        beads.engine.start("continue")

    beads.seed(epic("t-e1", "frame"))
    assert beads.engine.start("$prism-callee:lifecycle continue").run == "t-e1"

    beads.seed(epic("t-e2", "frame"))
    with pytest.raises(RefusalError, match="Several items are open: t-e1, t-e2"):
        beads.engine.start("continue")
    assert not beads.writes()


def test_going_on_makes_no_story_and_a_cited_id_does_not_prevent_one(beads):
    beads.seed(
        epic("t-e", "architecture"),
        story("t-csv", "design", parent="t-e", title="Add CSV export"),
        story("t-old", "verify", status="closed"),
        issue("t-bug", "bug"),
    )
    for request, item in [("looks good", "t-e"), ("go on with the csv story", "t-csv")]:
        assert beads.engine.start(request, "story").item == item
    assert beads.engine.next().item == "t-e"
    assert not beads.writes()
    assert beads.engine.start("fix t-bug in the style of t-old", "story").step == "specify"


def test_a_folder_that_beads_maps_to_a_label_hides_no_item(beads, home):
    beads.seed(story("t-s", "design"))
    with (home.project / ".beads/config.yaml").open("a") as config:
        config.write(f"\ndirectory:\n  labels:\n    {home.project.name}: frontend\n")
    assert "t-s" not in str(beads.bd("list"))
    assert beads.engine.next("t-s").phase == "design"
