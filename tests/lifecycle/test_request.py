"""What the approval request shows, and how it marks what changed."""

import pytest

from agent_board.lifecycle.rules.request import approval_request, plan_of
from tests.support.lifecycle.workspace import REVIEWER, epic, headings, story, task, tracker_of

DESCRIPTION = (
    "Export it.\n\n## Prism requirements\n\nR1 Rows.\n## Non-goals\nNo PDF. Assumes UTF-8."
)
FIELDS = {
    "description": DESCRIPTION,
    "acceptance_criteria": "- It exports.\n- It has commas.",
    "design": "Use csv.\n```sh\n# a comment\n```",
}


def request_for(issues, before=None):
    tracker, earlier = tracker_of(*issues), before and tracker_of(*before)
    return approval_request(tracker, tracker["t"], earlier and plan_of(earlier, earlier["t"]))


@pytest.mark.parametrize("item", [story("t", "human", **FIELDS), epic("t", "approval", **FIELDS)])
def test_all_that_is_approved_is_shown_within_four_headings(item):
    request = request_for([item])
    second = request.split("\n### ")[1]
    assert all(text in second for text in ("Export it.", "**Non-goals**\nNo PDF. Assumes UTF-8."))
    assert FIELDS["design"] in second
    assert len(headings(request.replace("# a comment", ""))) == 4
    assert "last answer" not in request


def test_the_next_gate_marks_what_changed():
    before = [story("t", "human", **FIELDS), *(task(f"t.{n}", "t") for n in (1, 2, 3, 4))]
    revised = FIELDS | {
        "acceptance_criteria": "- It exports.\n- It has tabs.",
        "design": "By hand.",
    }
    request = request_for(
        [
            story("t", "human", **revised),
            task("t.1", "t", status="closed", assignee=REVIEWER),
            task("t.2", "t", status="closed", close_reason="Dropped from the plan"),
            task("t.3", "t", status="closed"),
            task("t.5", "t"),
        ],
        before,
    )
    acceptance, design, tasks, question = request.split("\n### ")
    assert acceptance.startswith("### Acceptance criteria\n\n- It exports.\n- It has tabs.\n\n>")
    assert acceptance.endswith("> - Removed: It has commas.\n> - Added: It has tabs.\n")
    assert design.count("Changed since") == design.count("All of the text above is new") == 1
    assert "Use csv." not in design
    assert [line for line in tasks.splitlines() if line.startswith("-")] == [
        "- `t.1` Title of t.1 (done)",
        "- **Changed:** `t.2` Title of t.2 (dropped, and will not be done)",
        "- **Changed:** `t.3` Title of t.3 (closed without a review; `bd reopen t.3` keeps it)",
        "- **New:** `t.5` Title of t.5",
    ]
    assert "the acceptance, the design, the breakdown, which no longer has `t.4`." in question
    assert "Nothing has changed" in request_for(before, before)
