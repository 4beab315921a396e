"""Which item a request is about."""

import pytest

from agent_board.lifecycle.rules.issues import Issue, Tracker, queue_order
from agent_board.lifecycle.rules.positions import RefusalError
from agent_board.lifecycle.rules.targets import AllEpics, NewItem, resolve
from tests.support.lifecycle.workspace import issue, story, task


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
