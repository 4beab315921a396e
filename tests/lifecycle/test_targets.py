"""Which item a request is about."""

import pytest

from agent_board.lifecycle.rules.issues import Issue, queue_order
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.targeting.targets import AllEpics, NewItem, resolve, says_more
from tests.support.lifecycle.workspace import epic, issue, story, task, tracker_of

ONE_OPEN = (
    story("api-x7k", "design"),
    task("api-x7k.1", "api-x7k"),
    issue("api-b", "epic"),
    issue("api-bug", "bug"),
    story("api-old", "verify", status="closed"),
)
BILLING = (
    epic("api-e", "delivery", title="Billing"),
    story("api-e.1", "specify", parent="api-e", title="Store invoices"),
    story("api-e.2", "specify", parent="api-e", title="Email invoices"),
)
CSV = story("api-csv", "human", title="Add CSV export")


def outcome(request, intent=None, known=ONE_OPEN):
    try:
        target = resolve(tracker_of(*known), "api", request, intent)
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
        ("add a purge command, same style as api-x7k", None, "api-x7k"),
        ("add a purge command, same style as api-x7k", "story", "new story"),
        ("add a purge command, same style as api-old", "story", "new story"),
        ("add a purge command like api-b, api-bug and api-404", "story", "new story"),
        ("fix api-bug", "story", "new story"),
        ("fix api-bug", None, "refused"),
        ("rebuild billing, which api-old began", "epic", "new epic"),
        ("api-x7k, and a new initiative", "epic", "api-x7k"),
        ("api-x7k", "story", "api-x7k"),
        ("run api-404", "story", "refused"),
        ("please continue Story api-x7k, and keep it small", "story", "api-x7k"),
        ("refine api-x7k use tabs", "story", "api-x7k"),
        ("looks good", "story", "api-x7k"),
        ("LGTM, thanks! Ship it.", None, "api-x7k"),
        ("好的，继续吧", "story", "api-x7k"),
        ("No, not yet.", None, "refused"),
        ("stop", "story", "refused"),
        ("withdraw my approval", None, "refused"),
        ("approve api-xyk", None, "refused"),
        ("refine api-xyk use tabs", None, "refused"),
        ("continue api-xyk please", "resume", "refused"),
        ("Approve API-X7K", None, "refused"),
        ("run api-key rotation nightly", "story", "new story"),
        ("stop logging passwords", None, "new story"),
        ("make the page look good", None, "new story"),
        ("resume uploads after a disconnect", "story", "new story"),
        ("run the tests when saving the user story", None, "new story"),
    ],
)
def test_wording_and_ids_decide_before_the_models_intent(request_text, intent, expected):
    assert outcome(request_text, intent) == expected


@pytest.mark.parametrize(
    ("request_text", "known", "expected"),
    [
        ("continue", BILLING, "api-e"),
        ("go on with the invoices story", BILLING, "refused"),
        ("go on with the email invoices story", BILLING, "api-e.2"),
        ("continue", (*BILLING, CSV), "refused"),
        ("go on with the csv story", (*BILLING, CSV), "api-csv"),
        ("Looks good, go ahead with the billing epic.", (*BILLING, CSV), "api-e"),
        ("go on with the pdf story", (*BILLING, CSV), "refused"),
        ("go on with the csv story", (), "refused"),
        ("looks good", (), "refused"),
    ],
)
@pytest.mark.parametrize("intent", [None, "story", "resume"])
def test_going_on_finds_one_item_and_never_makes_one(request_text, known, intent, expected):
    assert outcome(request_text, intent, known) == expected


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("please run Story api-csv now", False),
        ("go on with the csv story", False),
        ("Description of api-csv", False),
        ("run all open Epics, please", False),
        ("api-csv, and add a purge command", True),
        ("api-csv 加上清除命令", True),
        ("drop the old tables, then run all open Epics", True),
    ],
)
def test_words_that_do_more_than_pick_the_target_are_noticed(request_text, expected):
    tracker = tracker_of(CSV)
    assert says_more(tracker, request_text, resolve(tracker, "api", request_text)) == expected


def test_the_tenth_child_queues_after_the_second():
    issues = [Issue.model_validate(story(name, "specify")) for name in ("t-e.10", "t-e.2")]
    assert [each.id for each in sorted(issues, key=queue_order)] == ["t-e.2", "t-e.10"]
