"""Which item a request is about. Tests numbered 01 to 40 are the acceptance scenarios."""

import pytest

from agent_board.lifecycle.rules.issues import Issue, Tracker, queue_order
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.targets import AllEpics, NewItem, resolve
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


def outcome(request, intent=None):
    known = [story("api-x7k", "design"), task("api-x7k.1", "api-x7k"), issue("api-b", "epic")]
    try:
        target = resolve(Tracker(map(Issue.model_validate, known)), "api", request, intent)
    except RefusalError:
        return "refused"
    if isinstance(target, NewItem):
        return f"new {target.graph.kind}"
    return "batch" if isinstance(target, AllEpics) else target.id


@pytest.mark.parametrize(
    ("request_text", "intent", "expected"),
    [
        ("Please advance every open Prism epic.", "story", "batch"),
        ("继续所有未完成的 Epic", None, "batch"),
        ("go through the epics, all of them", "batch", "batch"),
        ("add CSV export", "batch", "refused"),
        ("add a button to run all open epics", None, "new story"),
        ("don't run all open epics, only api-x7k", None, "api-x7k"),
        ("add api-key support", None, "new story"),
        ("resume story api-key", None, "refused"),
        ("`api-x7k.1` and api-x7k.", None, "api-x7k"),
        ("api-x7k and api-b", None, "refused"),
        ("", None, "api-x7k"),
        ("Continue the story.", "story", "api-x7k"),
        ("pick up where we left off", "resume", "api-x7k"),
        ("new epic: billing", None, "new epic"),
        ("new epic: billing", "story", "new story"),
        ("show the epic name in the header", None, "new story"),
        ("internationalisation", None, "new story"),
        ("增加导出功能", None, "new story"),
        ("x7k", None, "refused"),
        ("continue the CSV export story", None, "api-x7k"),
        ("go ahead", None, "api-x7k"),
        ("can you run the lifecycle for all open epics?", None, "batch"),
        ("continue Epic api-b", "batch", "api-b"),
        ("Deliver all epics as PDF files", "story", "new story"),
    ],
)
def test_wording_and_ids_decide_before_the_models_intent(request_text, intent, expected):
    assert outcome(request_text, intent) == expected


def test_the_tenth_child_queues_after_the_second():
    issues = [Issue.model_validate(story(name, "specify")) for name in ("t-e.10", "t-e.2")]
    assert [each.id for each in sorted(issues, key=queue_order)] == ["t-e.2", "t-e.10"]


def test_a_folder_that_beads_maps_to_a_label_hides_no_item(beads, home):
    beads.seed(story("t-s", "design"))
    with (home.project / ".beads/config.yaml").open("a") as config:
        config.write(f"\ndirectory:\n  labels:\n    {home.project.name}: frontend\n")
    assert "t-s" not in str(beads.bd("list"))
    assert beads.engine.next("t-s").phase == "design"
